package pages

import (
	"slices"

	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// itemData is the form of one rule or detector.
type itemData struct {
	layer
	What, About string
	Exists      bool
	Form        *form.Form
}

// itemAt gives the item that the address names, or an empty one at the index "new".
func itemAt[T any](v *visit.Visit, items []T) (item T, exists bool) {
	if index := v.Number("index"); index >= 0 && index < int64(len(items)) {
		return items[index], true
	}
	return item, false
}

// replaceItem puts items, or none, in the place of the one that the address names, or else at the end.
func replaceItem[T any](v *visit.Visit, list *[]T, items ...T) {
	if _, exists := itemAt(v, *list); exists {
		index := int(v.Number("index"))
		*list = slices.Replace(*list, index, index+1, items...)
	} else {
		*list = append(*list, items...)
	}
}

func (d itemData) serve(v *visit.Visit, change func(*policy.Policy) error) error {
	if !d.Exists && v.Number("index") >= 0 && !v.Posted() {
		return visit.ErrNoPage
	}
	if v.Submit(d.Form, d.Slug, func() error { return d.edit(v, "Saved the "+d.What+".", change) }) {
		return nil
	}
	title := "Add a " + d.What
	if d.Exists {
		title = "Edit the " + d.What
	}
	return v.Show("policy-item", title, d)
}

func editRule(v *visit.Visit, l layer) error {
	rule, exists := itemAt(v, l.Own.Rules)
	if !exists {
		rule.Effect = policy.Write
	}
	environment := form.Text("environment", "Environment", rule.Environment).Like("production")
	if l.Project != nil {
		environment = form.Select("environment", "Environment", rule.Environment,
			form.Choices("whichever it is seen to reach", config.EnvironmentNames(l.Project.Map())...))
	}
	f := l.form(
		form.Text("id", "ID", rule.ID).Like("shopctl.wipe").Needed(),
		form.Select("effect", "Effect", rule.Effect.String(), form.Choices("", policy.EffectNames[policy.Read:policy.Tamper]...)),
		form.Text("program", "Program", rule.Program).Like("shopctl"),
		form.Text("pattern", "Pattern", rule.Pattern).Like("wipe *").Help("Words that must follow, in this order. A * is any text."),
		environment.Help("Where the command lands, if it does not say so itself."),
		form.Select("capability", "Capability", rule.Capability, form.Choices("none in particular", policy.Capabilities...)),
		form.Lines("matches", "Must match", rule.Matches).Help("Example commands, one to a line. They are checked on saving."),
		form.Lines("ignores", "Must ignore", rule.Ignores),
		form.Paragraph("notes", "Notes", rule.Notes),
	)
	data := itemData{l, "rule", "A rule tells the guard what a command does when it cannot see that for itself.", exists, f}
	return data.serve(v, func(p *policy.Policy) error {
		rule := policy.Rule{
			ID: f.Get("id"), Program: f.Get("program"), Pattern: f.Get("pattern"), Environment: f.Get("environment"),
			Capability: policy.Capability(f.Get("capability")),
			Matches:    f.List("matches"), Ignores: f.List("ignores"), Notes: f.Get("notes"),
		}
		err := config.SetField(&rule, "effect", f.Get("effect"))
		replaceItem(v, &p.Rules, rule)
		return err
	})
}

func removeRule(v *visit.Visit, l layer) error {
	return l.edit(v, "Removed the rule.", func(p *policy.Policy) error {
		replaceItem(v, &p.Rules)
		return nil
	})
}

func editDetector(v *visit.Visit, l layer) error {
	detector, exists := itemAt(v, l.Own.Secrets.Detectors)
	id := form.Text("id", "ID", detector.ID).Like("billing-key").Needed()
	pattern := form.Text("pattern", "Pattern", detector.Pattern).Like("bk_[0-9a-f]{32}").Needed().
		Help("A regular expression in RE2 syntax.")
	pattern.Patterns = true
	data := itemData{l, "detector", "What a detector matches is refused in the map and masked in the journal.", exists, l.form(id, pattern)}
	return data.serve(v, func(p *policy.Policy) error {
		replaceItem(v, &p.Secrets.Detectors, policy.Detector{ID: id.Value, Pattern: pattern.Value})
		return nil
	})
}

func removeDetector(v *visit.Visit, l layer) error {
	return l.edit(v, "Removed the detector.", func(p *policy.Policy) error {
		replaceItem(v, &p.Secrets.Detectors)
		return nil
	})
}
