package pages

import (
	"slices"

	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// itemData is the form of one rule or detector.
type itemData struct {
	layer
	What, About string
	Exists      bool
	Form        *form.Form
}

// items is a policy's rules or its detectors. An address names one by its id, which unlike its position never comes to mean another.
type items[T any] struct {
	// what is one of them, and section is their place on the policy's page.
	what, section, about string
	in                   func(*policy.Policy) *[]T
	id                   func(T) string
}

func rules() items[policy.Rule] {
	return items[policy.Rule]{
		"rule", "rules", "A rule tells the guard what a command does when it cannot see that for itself.",
		func(p *policy.Policy) *[]policy.Rule { return &p.Rules }, func(r policy.Rule) string { return r.ID },
	}
}

func detectors() items[policy.Detector] {
	return items[policy.Detector]{
		"detector", "detectors", "What a detector matches is refused in the map and masked in the journal.",
		func(p *policy.Policy) *[]policy.Detector { return &p.Secrets.Detectors }, func(d policy.Detector) string { return d.ID },
	}
}

// index gives the position of the item that the address names, or -1.
func (s items[T]) index(v *visit.Visit, p *policy.Policy) int {
	return slices.IndexFunc(*s.in(p), func(item T) bool { return s.id(item) == v.PathValue("id") })
}

// chosen gives the item that the address names, or else a new one.
func (s items[T]) chosen(v *visit.Visit, l layer, blank T) (T, error) {
	if i := s.index(v, &l.Own); i >= 0 {
		return (*s.in(&l.Own))[i], nil
	}
	if v.PathValue("id") != "" {
		return blank, v.Vanished(s.what)
	}
	return blank, nil
}

// serve shows the form of the chosen item, and saves what typed makes of it.
func (s items[T]) serve(v *visit.Visit, l layer, f *form.Form, typed func() (T, error)) error {
	i := s.index(v, &l.Own)
	if v.Submit(f, l.Slug, func() error {
		item, err := typed()
		if err != nil {
			return err
		}
		return l.save(v, "Saved the "+s.what+" "+s.id(item)+".", s.section, func(p *policy.Policy) error {
			if i < 0 {
				*s.in(p) = append(*s.in(p), item)
			} else {
				(*s.in(p))[i] = item
			}
			return nil
		})
	}) {
		return nil
	}
	title := "Add a " + s.what
	if i >= 0 {
		title = "Edit the " + s.what
	}
	return v.Show("policy-item", title, itemData{l, s.what, s.about, i >= 0, f})
}

func (s items[T]) remove(v *visit.Visit, l layer) error {
	i := s.index(v, &l.Own)
	if i < 0 {
		return visit.ErrNoPage
	}
	return v.Remove("the "+s.what+" "+v.PathValue("id"), l.Address+"#"+s.section, l.Version, func(options store.Options) (config.Difference, error) {
		return l.edit(v, options, func(p *policy.Policy) error {
			*s.in(p) = slices.Delete(*s.in(p), i, i+1)
			return nil
		})
	})
}

func editRule(v *visit.Visit, l layer) error {
	rule, err := rules().chosen(v, l, policy.Rule{Effect: policy.Write})
	if err != nil {
		return err
	}
	environment := form.Text("environment", "Environment", rule.Environment).Like("production")
	environment.Choices = form.Choices("", slices.Compact(slices.Sorted(slices.Values(l.names().Environments)))...)
	if l.Project != nil {
		environment = form.Select("environment", "Environment", rule.Environment,
			form.Choices("whichever it is seen to reach", config.EnvironmentNames(l.Project.Map())...))
	}
	effect := ""
	if rule.Effect != policy.NoEffect {
		effect = rule.Effect.String()
	}
	f := l.form(v,
		form.Text("id", "ID", rule.ID).Like("shopctl.wipe").Needed(),
		form.Select("effect", "Effect", effect, form.Choices("as analysed (if it prints a secret)", policy.EffectNames[policy.Read:policy.Tamper]...)),
		form.Text("program", "Program", rule.Program).Like("shopctl"),
		form.Text("pattern", "Pattern", rule.Pattern).Like("wipe *").Help("Words that must follow, in this order. A * is any text."),
		environment.Help("Where the command lands, if it does not say so itself."),
		form.Select("capability", "Capability", rule.Capability, form.Choices("none in particular", policy.Capabilities...)),
		form.Check("reveals", "It prints a secret of that environment", rule.Reveals),
		form.Lines("matches", "Must match", rule.Matches).Help("Example commands, one to a line. They are checked on saving."),
		form.Lines("ignores", "Must ignore", rule.Ignores),
		form.Paragraph("notes", "Notes", rule.Notes),
	)
	return rules().serve(v, l, f, func() (policy.Rule, error) {
		rule := policy.Rule{
			ID: f.Get("id"), Program: f.Get("program"), Pattern: f.Get("pattern"), Environment: f.Get("environment"),
			Capability: policy.Capability(f.Get("capability")), Reveals: f.Get("reveals") != "",
			Matches: f.List("matches"), Ignores: f.List("ignores"), Notes: f.Get("notes"),
		}
		err := config.SetField(&rule, "effect", f.Get("effect"))
		return rule, err
	})
}

func editDetector(v *visit.Visit, l layer) error {
	detector, err := detectors().chosen(v, l, policy.Detector{})
	if err != nil {
		return err
	}
	id := form.Text("id", "ID", detector.ID).Like("billing-key").Needed()
	pattern := form.Text("pattern", "Pattern", detector.Pattern).Like("bk_[0-9a-f]{32}").Needed().
		Help("A regular expression in RE2 syntax.")
	pattern.Patterns = true
	return detectors().serve(v, l, l.form(v, id, pattern), func() (policy.Detector, error) {
		return policy.Detector{ID: id.Value, Pattern: pattern.Value}, nil
	})
}
