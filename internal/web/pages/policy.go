package pages

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/guard"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
	"relaybay/pkg/store"
)

// layer is the policy that an address names: a project's own, or policy.toml.
type layer struct {
	// Project is nil, and Slug empty, for policy.toml.
	Project *store.Project
	Slug    string
	Own     policy.Policy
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
				Project: p, Slug: p.Slug, Own: p.Policy, Below: policy.Layers{Global: p.Layers.Global}, All: p.Layers,
				Version: p.Version, Problem: p.PolicyProblem, Address: projectAddress(p) + "/policy",
			})
		}
		global, err := v.Store.Policy(v.Context())
		if err != nil {
			return err
		}
		return handler(v, layer{
			Own: global.Policy, All: policy.Layers{Global: global.Policy}, Version: global.Version,
			Problem: global.Problem, Address: "/policy",
		})
	}
}

func (l layer) form(fields ...*form.Field) *form.Form {
	return &form.Form{Fields: fields, Version: l.Version}
}

// edit changes the policy, and goes back to its page.
func (l layer) edit(v *visit.Visit, notice string, change func(*policy.Policy) error) (err error) {
	if l.Project == nil {
		_, err = v.Store.EditPolicy(v.Context(), v.Options(), change)
	} else {
		_, err = v.Store.Edit(v.Context(), l.Slug, v.Options(), func(p *policy.Project) error { return change(&p.Policy) })
	}
	return v.DoneUnless(err, notice+" It holds from the next call.", l.Address)
}

type policyData struct {
	layer
	Guard, Disabled, Detection, Try *form.Form
	// Levels has a row for each kind, with a field for each of Capabilities.
	Levels       []kindLevels
	Capabilities []policy.Capability
	Judgement    *guard.Judgement
}

type kindLevels struct {
	Kind   policy.Kind
	Fields []*form.Field
}

// policyPage holds several forms. The button of each says which was posted.
func policyPage(v *visit.Visit, l layer) error {
	data := policyData{
		layer: l, Capabilities: config.LevelKeys(), Detection: detectionForm(l),
		Disabled: l.form(form.Lines("guard.disable_rules", "Disabled rules", l.Own.Guard.DisableRules).Full().
			Help("One id to a line. A family such as kubectl covers all of its rules. Try a command to learn a rule's id.")),
		Try: form.New(form.Text("command", "Command", "").Like("kubectl --context prod delete namespace shop").Needed()),
	}
	data.Guard, data.Levels = guardForm(l)
	save := func(f *form.Form, notice string, change func(*policy.Policy) error) bool {
		return v.Submit(f, l.Slug, func() error { return l.edit(v, notice, change) })
	}
	answered := false
	switch v.PostFormValue("form") {
	case "guard":
		answered = save(data.Guard, "Saved the mode and levels.", func(p *policy.Policy) error { return setFields(p, data.Guard) })
	case "disabled":
		answered = save(data.Disabled, "Saved the disabled rules.", func(p *policy.Policy) error {
			p.Guard.DisableRules = data.Disabled.List("guard.disable_rules")
			return nil
		})
	case "detection":
		answered = save(data.Detection, "Saved the secret detectors.", func(p *policy.Policy) error {
			p.Secrets.Disable, p.Secrets.Excuse = data.Detection.List("secrets.disable"), data.Detection.List("secrets.excuse")
			return nil
		})
	case "try":
		if err := data.try(v); err != nil {
			return err
		}
	}
	if answered {
		return nil
	}
	return v.Show("policy", titled("Policy", l.Project), data)
}

func (d *policyData) try(v *visit.Visit) error {
	command, dir := v.PostFormValue("command"), string(filepath.Separator)
	if d.Project != nil && d.Project.Root != "" {
		dir = d.Project.Root
	}
	judgement, err := v.Store.Check(v.Context(), dir, command)
	d.Try.Field("command").Value, d.Judgement = v.Scanner(d.Slug).Mask(command), &judgement
	return err
}

func guardForm(l layer) (*form.Form, []kindLevels) {
	mode, confirm := l.Below.Mode(), ""
	if l.Own.Guard.ConfirmDestroy != nil {
		confirm = strconv.FormatBool(*l.Own.Guard.ConfirmDestroy)
	}
	asks := []form.Choice{{Value: "true", Label: "ask first"}, {Value: "false", Label: "only warn"}}
	inherited := asks[0].Label
	if !l.Below.ConfirmDestroy().Value {
		inherited = asks[1].Label
	}
	f := l.form(
		form.Radio("guard.mode", "A call that breaks its level gets", l.Own.Guard.Mode,
			form.Choice{Label: "inherit", Hint: fmt.Sprintf("Now %s (%s)", mode.Value, mode.Layer)},
			form.Choice{Value: string(policy.ModeOff), Label: "off", Hint: "Nothing, and no journal"},
			form.Choice{Value: string(policy.ModeWarn), Label: "warn", Hint: "A warning, and it runs"},
			form.Choice{Value: string(policy.ModeAsk), Label: "ask", Hint: "A prompt for a person"},
			form.Choice{Value: string(policy.ModeBlock), Label: "block", Hint: "A refusal"}),
		form.Select("guard.confirm_destroy", "Destruction in warn mode", confirm,
			append(form.Choices[string]("inherit: "+inherited), asks...)).Help("A warning arrives only after the call has run."),
	)
	var rows []kindLevels
	for _, kind := range policy.Kinds {
		row := kindLevels{Kind: kind}
		for _, capability := range config.LevelKeys() {
			below := l.Below.KindLevel(kind, capability).Value
			if own := l.Own.Levels[kind][policy.Default]; own != "" && capability != policy.Default {
				below = own
			}
			key, label := fmt.Sprintf("levels.%s.%s", kind, capability), fmt.Sprintf("%s %s", kind, capability)
			row.Fields = append(row.Fields,
				form.Select(key, label, l.Own.Levels[kind][capability], form.Choices("inherit: "+string(below), policy.Levels...)))
		}
		f.Add(row.Fields...)
		rows = append(rows, row)
	}
	return f, rows
}

func detectionForm(l layer) *form.Form {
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
	return l.form(form.Several("secrets.disable", "Tick a detector to disable it", l.Own.Secrets.Disable, detectors), excuse)
}
