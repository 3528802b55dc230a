package pages

import (
	"cmp"

	"relaybay/internal/node"
	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// layer is the policy that an address names: a project's own, or policy.toml.
type layer struct {
	// Project is nil, and Slug empty, for policy.toml.
	Project *store.Project
	Slug    string
	// Projects lists those that it holds for.
	Projects []*store.Project
	Own      policy.Policy
	// Below is what holds where Own says nothing, and All is what holds with it.
	Below, All policy.Layers
	Version    int64
	Problem    string
	Address    string
}

func inPolicy(handler func(*visit.Visit, layer) error) visit.Handler {
	return func(v *visit.Visit) error {
		p, err := projectOf(v)
		if err != nil {
			return err
		}
		if p != nil {
			return handler(v, layer{
				Project: p, Slug: p.Slug, Projects: []*store.Project{p},
				Own: p.Policy, Below: policy.Layers{Global: p.Layers.Global}, All: p.Layers,
				Version: p.Version, Problem: p.PolicyProblem, Address: projectAddress(p) + "/policy",
			})
		}
		global, policyErr := v.Store.Policy(v.Context())
		projects, projectsErr := v.Store.Projects(v.Context(), "", 0)
		if err := cmp.Or(policyErr, projectsErr); err != nil {
			return err
		}
		return handler(v, layer{
			Projects: projects, Own: global.Policy, All: policy.Layers{Global: global.Policy}, Version: global.Version,
			Problem: global.Problem, Address: "/policy",
		})
	}
}

// form makes a form that only those who may edit this policy can fill.
func (l layer) form(v *visit.Visit, fields ...*form.Field) *form.Form {
	return v.Offer(form.New(fields...), access.PolicyEdit, l.Slug)
}

// edit changes the policy.
func (l layer) edit(v *visit.Visit, options store.Options, change func(*policy.Policy) error) (config.Difference, error) {
	if l.Project == nil {
		return v.Store.EditPolicy(v.Context(), options, change)
	}
	return v.Store.Edit(v.Context(), l.Slug, options, func(p *policy.Project) error { return change(&p.Policy) })
}

// save is edit for a form, which then goes back to a section of the policy's page. It refuses to add a name that means nothing.
func (l layer) save(v *visit.Visit, notice, section string, change func(*policy.Policy) error) error {
	_, err := l.edit(v, v.Options(l.Version), func(p *policy.Policy) error {
		if err := change(p); err != nil {
			return err
		}
		return l.names().CheckAdded(l.Own, *p)
	})
	return v.DoneUnless(err, notice+" It holds from the next call.", l.Address+"#"+section)
}

// names gives what the policy's rules and disabled rules can refer to.
func (l layer) names() config.KnownNames {
	known := config.KnownNames{Rules: l.Below.Global.Rules}
	for _, p := range l.Projects {
		for _, env := range p.Environments {
			known.Environments = append(known.Environments, env.Name)
		}
		if l.Project == nil {
			known.Rules = append(known.Rules, p.Policy.Rules...)
		}
	}
	return known
}

type policyData struct {
	layer
	Guard, Team, Disabled, Detection *form.Form
	// Levels has a row for each kind, with a field for each of Capabilities.
	Levels       []kindLevels
	Capabilities []policy.Capability
	Rules        []ruleRow
	// Try is nil on a team server, which has no checkouts to judge a command in.
	Try *tryBox
}

// Switches gives the fields of Guard that are not levels.
func (d policyData) Switches() []*form.Field {
	return d.Guard.Fields[:len(d.Guard.Fields)-len(d.Levels)*len(d.Capabilities)]
}

// policyPage holds several forms. The button of each says which was posted.
func policyPage(v *visit.Visit, l layer) error {
	data := policyData{
		layer: l, Capabilities: config.LevelKeys(), Rules: ruleRows(l), Try: newTryBox(v, l),
		Team: teamForm(v, l), Disabled: disabledForm(v, l), Detection: detectionForm(v, l),
	}
	data.Guard, data.Levels = guardForm(v, l)
	save := func(f *form.Form, notice, section string, change func(*policy.Policy) error) bool {
		return v.Submit(f, l.Slug, func() error { return l.save(v, notice, section, change) })
	}
	answered := false
	switch v.PostFormValue("form") {
	case "guard":
		answered = save(data.Guard, "Saved the mode and levels.", "guard", func(p *policy.Policy) error { return setFields(p, data.Guard) })
	case "team":
		answered = save(data.Team, "Saved the team settings.", "team", func(p *policy.Policy) error { return setFields(p, data.Team) })
	case "disabled":
		answered = save(data.Disabled, "Saved the disabled rules.", "rules", func(p *policy.Policy) error {
			p.Guard.DisableRules = data.Disabled.List("guard.disable_rules")
			return nil
		})
	case "detection":
		answered = save(data.Detection, "Saved the secret detectors.", "detectors", func(p *policy.Policy) error {
			p.Secrets.Disable, p.Secrets.Excuse = data.Detection.List("secrets.disable"), data.Detection.List("secrets.excuse")
			return nil
		})
	case "try":
		if data.Try == nil {
			return node.ErrNoMachine
		}
		if err := data.Try.judge(v, l); err != nil {
			return err
		}
	}
	if answered {
		return nil
	}
	return v.Show("policy", titled("Policy", l.Project), data)
}
