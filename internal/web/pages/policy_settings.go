package pages

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

type kindLevels struct {
	Kind   policy.Kind
	Fields []*form.Field
	// Overridden says where environments of the kind have other levels.
	Overridden string
}

func guardForm(v *visit.Visit, l layer) (*form.Form, []kindLevels) {
	inherited := l.Below.Mode()
	fields := []*form.Field{
		markOverridden(l, policy.Layers.Mode, form.Radio("guard.mode", "A call that breaks its level gets", l.Own.Guard.Mode,
			form.Choice{Label: "inherit", Hint: fmt.Sprintf("Now %s (%s)", inherited.Value, inherited.Layer)},
			form.Choice{Value: string(policy.ModeOff), Label: "off", Hint: "Nothing, and no journal"},
			form.Choice{Value: string(policy.ModeWarn), Label: "warn", Hint: "A warning, and it runs"},
			form.Choice{Value: string(policy.ModeAsk), Label: "ask", Hint: "A prompt for a person"},
			form.Choice{Value: string(policy.ModeBlock), Label: "block", Hint: "A refusal"})),
		switchField(l, "guard.confirm_destroy", "Destruction in warn mode", "ask first", "only warn",
			l.Own.Guard.ConfirmDestroy, policy.Layers.ConfirmDestroy).Help("A warning arrives only after the call has run."),
		switchField(l, "guard.presume_live", "A change to a name like prod that is on no map", "ask first", "pass",
			l.Own.Guard.PresumeLive, policy.Layers.PresumeLive),
		switchField(l, "guard.protect_secrets", "A read that would print a live secret", "stop it", "pass",
			l.Own.Guard.ProtectSecrets, policy.Layers.ProtectSecrets),
	}
	var rows []kindLevels
	for _, kind := range policy.Kinds {
		row := kindLevels{Kind: kind, Overridden: levelsOverridden(l, kind)}
		for _, capability := range config.LevelKeys() {
			below := l.Below.KindLevel(kind, capability).Value
			if own := l.Own.Levels[kind][policy.Default]; own != "" && capability != policy.Default {
				below = own
			}
			key, label := fmt.Sprintf("levels.%s.%s", kind, capability), fmt.Sprintf("%s %s", kind, capability)
			row.Fields = append(row.Fields,
				form.Select(key, label, l.Own.Levels[kind][capability], form.Choices("inherit: "+string(below), policy.Levels...)))
		}
		fields, rows = append(fields, row.Fields...), append(rows, row)
	}
	return l.form(v, fields...), rows
}

// switchField edits a setting that is on, off, or left to the layer below.
func switchField(l layer, key, label, on, off string, own *bool, effective func(policy.Layers) policy.Setting[bool]) *form.Field {
	value, inherited := "", off
	if own != nil {
		value = strconv.FormatBool(*own)
	}
	if effective(l.Below).Value {
		inherited = on
	}
	choices := []form.Choice{{Label: "inherit: " + inherited}, {Value: "true", Label: on}, {Value: "false", Label: off}}
	return markOverridden(l, effective, form.Select(key, label, value, choices))
}

// teamForm edits whose yes counts, who is told, and in policy.toml the floor.
func teamForm(v *visit.Visit, l layer) *form.Form {
	approvals := []form.Choice{
		{Label: "inherit: " + string(l.Below.Approval().Value)},
		{Value: string(policy.ApprovalSelf), Label: "self", Hint: "the agent's own person"},
		{Value: string(policy.ApprovalOther), Label: "other", Hint: "a second person, in the Inbox"},
	}
	fields := []*form.Field{
		markOverridden(l, policy.Layers.Approval, form.Select("guard.approval", "Who says yes on live", l.Own.Guard.Approval, approvals)).Full(),
		form.Text("notify.webhook.env", "Webhook URL in the variable", l.Own.Notify.Webhook.Env).Like("RELAYBAY_WEBHOOK").
			Help("It is told of waiting requests, unlocks and loosenings."),
		form.Text("notify.webhook.file", "Or in the file", l.Own.Notify.Webhook.File).Like("~/.config/relaybay/webhook"),
	}
	if l.Project == nil {
		fields = append(fields, form.Select("floor.mode", "Mode", l.Own.Floor.Mode, form.Choices("not set", policy.Modes...)))
		for _, capability := range config.LevelKeys() {
			fields = append(fields, form.Select("floor.levels.live."+string(capability), "Level: "+string(capability),
				l.Own.Floor.Levels.Live[capability], form.Choices("not set", policy.Levels...)))
		}
	}
	return l.form(v, fields...)
}

func disabledForm(v *visit.Visit, l layer) *form.Form {
	field := form.Lines("guard.disable_rules", "Disabled rules", l.Own.Guard.DisableRules).Full().
		Help("One id to a line. A family such as kubectl covers all of its rules. Their calls pass, and are still journalled.")
	known := l.names()
	idle := slices.DeleteFunc(slices.Clone(l.Own.Guard.DisableRules), func(id string) bool { return known.HasRule(l.Own, id) })
	switch {
	case slices.ContainsFunc(l.Own.Guard.DisableRules, func(id string) bool { return !l.All.Disables(id) }):
		field.Overridden = "Overridden by the floor: under it, a project disables no rule."
	case len(idle) > 0:
		field.Overridden = "No rule has this id, so it disables nothing: " + strings.Join(idle, ", ")
	}
	return l.form(v, field)
}

func detectionForm(v *visit.Visit, l layer) *form.Form {
	var detectors []form.Choice
	offer := func(id, about string) {
		if !slices.ContainsFunc(detectors, func(c form.Choice) bool { return c.Value == id }) {
			if slices.Contains(l.Below.Global.Secrets.Disable, id) {
				about = "Disabled in policy.toml"
			}
			detectors = append(detectors, form.Choice{Value: id, Label: id, Hint: about})
		}
	}
	for _, detector := range secrets.BuiltIn() {
		offer(detector.ID, detector.Description)
	}
	for _, detector := range l.All.Secrets().Detectors {
		offer(detector.ID, "Your own")
	}
	for _, id := range l.Own.Secrets.Disable {
		offer(id, "")
	}
	excuse := form.Lines("secrets.excuse", "Excused values", l.Own.Secrets.Excuse).Full().
		Help("Regular expressions, one to a line, for values that only look like secrets.")
	excuse.Patterns = true
	return l.form(v, form.Several("secrets.disable", "Tick a detector to disable it", l.Own.Secrets.Disable, detectors), excuse)
}
