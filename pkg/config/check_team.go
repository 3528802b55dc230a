package config

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"

	"relaybay/pkg/policy"
)

// checkTeamKeys checks the floor, the second person and the webhook. A project's policy is the one with a path.
func (ps *Problems) checkTeamKeys(path string, p *policy.Policy) {
	checkChoice(ps, join(path, "guard.approval"), "approval", &p.Guard.Approval, policy.Approvals)
	checkChoice(ps, join(path, "floor.mode"), "mode", &p.Floor.Mode, policy.Modes)
	p.Floor.Levels.Live = ps.checkLevels(join(path, "floor.levels.live"), p.Floor.Levels.Live)
	if path != "" && p.Floor.IsSet() {
		ps.add(join(path, "floor"), "belongs in policy.toml or a team's policy, not in a project; set it with `relaybay policy set`")
	}
	switch webhook, field := p.Notify.Webhook, join(path, "notify.webhook"); {
	case strings.Contains(webhook.Env+webhook.File, "://"):
		ps.add(field, `says where the URL lives, and the URL is a secret; put it in a variable and write { env = "NAME" }`)
	case webhook.Env != "" && webhook.File != "":
		ps.add(field, "has both env and file; keep one")
	case webhook.File != "" && !filepath.IsAbs(webhook.File) && !strings.HasPrefix(webhook.File, "~/"):
		ps.add(field+".file", "must be an absolute path, or start with ~/")
	}
}

// teamSettings lists the same keys for settingsOf.
func teamSettings(p *policy.Policy, add func(key string, value any)) {
	add("guard.approval", p.Guard.Approval)
	add("floor.mode", p.Floor.Mode)
	for _, capability := range LevelKeys() {
		add("floor.levels.live."+string(capability), p.Floor.Levels.Live[capability])
	}
	add("notify.webhook.env", p.Notify.Webhook.Env)
	add("notify.webhook.file", p.Notify.Webhook.File)
}

// SetWebhook replaces the webhook from what a person typed: a name or path for the keys notify.webhook.env and
// notify.webhook.file, or a table such as { env = "NAME" } for notify.webhook. Empty text clears it.
func SetWebhook(p *policy.Policy, key, text string) error {
	p.Notify.Webhook = policy.Webhook{}
	var typed struct{ Value any }
	if _, err := toml.Decode("Value = "+text, &typed); err != nil {
		typed.Value = text
	}
	if text == "" {
		return nil
	}
	return SetField(p, key, typed.Value)
}

// floorLoosens compares two floors by what they make of the loosest project there could be.
func floorLoosens(before, after policy.Policy) []string {
	loosest := policy.Policy{Guard: policy.Guard{Mode: policy.ModeOff}}
	was, is := policy.Layers{Global: before, Project: loosest}, policy.Layers{Global: after, Project: loosest}
	open := &policy.Environment{Kind: policy.Live, Level: policy.LevelFull}
	loosens := levelLoosens("the floor", was, is, open, open)
	if from, to := was.Mode().Value, is.Mode().Value; to.SofterThan(from) {
		loosens = append(loosens, fmt.Sprintf("the floor: mode goes from %s to %s", from, to))
	}
	return loosens
}
