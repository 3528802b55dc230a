package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

func (a *app) policyCommand() *cobra.Command {
	return noun("policy", "Show and change the guard's mode, default levels and rules",
		a.withJSON(a.withProject(&cobra.Command{
			Use: "show", Short: "Show the policy in force here, and the layer that each value comes from",
			Args: takes(0, 0), RunE: a.run(a.showPolicy),
		}, "the project of this folder, if any")),
		a.policySetCommand())
}

type effectivePolicy struct {
	Project        string                                                             `json:"project,omitempty"`
	File           string                                                             `json:"file"`
	Problem        string                                                             `json:"problem,omitempty"`
	Mode           policy.Setting[policy.Mode]                                        `json:"mode"`
	ConfirmDestroy policy.Setting[bool]                                               `json:"confirm_destroy"`
	PresumeLive    policy.Setting[bool]                                               `json:"presume_live"`
	ProtectSecrets policy.Setting[bool]                                               `json:"protect_secrets"`
	Approval       policy.Setting[policy.Approval]                                    `json:"approval"`
	Floor          policy.Floor                                                       `json:"floor,omitzero"`
	Webhooks       []policy.Webhook                                                   `json:"webhooks,omitempty"`
	Levels         map[policy.Kind]map[policy.Capability]policy.Setting[policy.Level] `json:"levels"`
	Rules          []policy.Rule                                                      `json:"rules"`
	DisabledRules  []string                                                           `json:"disable_rules"`
	Secrets        policy.Secrets                                                     `json:"secrets"`
}

func (a *app) showPolicy(ctx context.Context, s *node.Session, _ []string) error {
	global, err := s.Policy(ctx)
	if err != nil {
		return err
	}
	layers := policy.Layers{Global: global.Policy}
	if s.Team != nil {
		if layers.Global, err = s.Team.OnMachine(ctx, global.Policy); err != nil {
			return err
		}
	}
	if a.slug == "" {
		if a.slug, err = s.Locate(ctx, workingFolder()); err != nil {
			return err
		}
	}
	if a.slug != "" {
		project, err := s.Project(ctx, a.slug)
		if err != nil {
			return err
		}
		layers = project.Layers
	}
	shown := effectivePolicy{
		Project: a.slug, File: policyFile(s), Problem: global.Problem, Mode: layers.Mode(),
		ConfirmDestroy: layers.ConfirmDestroy(), Rules: append([]policy.Rule{}, layers.Rules()...), Secrets: layers.Secrets(),
		DisabledRules:  append(append([]string{}, layers.Global.Guard.DisableRules...), layers.Project.Guard.DisableRules...),
		ProtectSecrets: layers.ProtectSecrets(),
		PresumeLive:    layers.PresumeLive(), Approval: layers.Approval(), Floor: layers.Global.Floor, Webhooks: layers.Webhooks(),
		Levels: map[policy.Kind]map[policy.Capability]policy.Setting[policy.Level]{},
	}
	for _, kind := range policy.Kinds {
		shown.Levels[kind] = map[policy.Capability]policy.Setting[policy.Level]{}
		for _, capability := range config.LevelKeys() {
			shown.Levels[kind][capability] = layers.KindLevel(kind, capability)
		}
	}
	a.warnOfPolicy(global.Problem)
	if a.json {
		return a.printJSON(shown)
	}
	a.printPolicy(&shown)
	return nil
}

func (a *app) printPolicy(p *effectivePolicy) {
	a.printf("Policy for %v (%s)\n", bold.on(cmp.Or(p.Project, "every project")), p.File)
	rows := [][]any{
		{"guard.mode", p.Mode.Value, dim.on(p.Mode.Layer)},
		{"guard.confirm_destroy", p.ConfirmDestroy.Value, dim.on(p.ConfirmDestroy.Layer)},
		{"guard.presume_live", p.PresumeLive.Value, dim.on(p.PresumeLive.Layer)},
		{"guard.protect_secrets", p.ProtectSecrets.Value, dim.on(p.ProtectSecrets.Layer)},
	}
	if p.Approval.Layer != policy.LayerBuiltIn {
		rows = append(rows, []any{"guard.approval", p.Approval.Value, dim.on(p.Approval.Layer)})
	}
	for _, set := range config.ComparePolicies(policy.Policy{}, policy.Policy{Floor: p.Floor}).Changes {
		rows = append(rows, []any{set.Field, strings.Trim(set.After, `"`), dim.on(policy.LayerGlobal)})
	}
	for _, webhook := range p.Webhooks {
		rows = append(rows, []any{"notify.webhook", cmp.Or(webhook.File, "$"+webhook.Env)})
	}
	for _, kind := range policy.Kinds {
		for _, capability := range config.LevelKeys() {
			if level := p.Levels[kind][capability]; capability == policy.Default || level != p.Levels[kind][policy.Default] {
				rows = append(rows, []any{fmt.Sprintf("levels.%s.%s", kind, capability), level.Value, dim.on(level.Layer)})
			}
		}
	}
	list := func(key string, values []string) {
		if len(values) > 0 {
			rows = append(rows, []any{key, strings.Join(values, ", ")})
		}
	}
	list("guard.disable_rules", p.DisabledRules)
	list("secrets.disable", p.Secrets.Disable)
	list("secrets.excuse", p.Secrets.Excuse)
	for _, detector := range p.Secrets.Detectors {
		rows = append(rows, []any{"detector " + detector.ID, detector.Pattern})
	}
	for _, rule := range p.Rules {
		program, words := rule.Words()
		rows = append(rows, []any{"rule " + rule.ID, rule.Effect, fmt.Sprintf("`%s` on %s",
			strings.Join(append([]string{program}, words...), " "), cmp.Or(rule.Environment, "whatever it reaches"))})
	}
	a.table("KEY\tVALUE\tFROM", rows)
}

// policyFile names where the global policy is kept.
func policyFile(s *node.Session) string {
	if s.Node == nil {
		return "the team's database"
	}
	if s.Team != nil {
		return "the team's policy, and then " + s.Node.Home().Policy()
	}
	return s.Node.Home().Policy()
}
