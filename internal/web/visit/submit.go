package visit

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
)

// Submit saves a form if it was posted, and reports whether that has answered the visit. Save must end in Done when it
// succeeds. A form that is refused, or that someone else's change has overtaken, is marked and keeps what was typed;
// the caller shows it again as on a first visit. The project, or "" for none, says which detectors find secrets.
func (v *Visit) Submit(f *form.Form, project string, save func() error) (answered bool) {
	if !v.Posted() {
		return false
	}
	var err error
	switch f.Read(v.PostForm); {
	case len(f.Changes) > 0:
		v.status = http.StatusConflict
	case !v.PostForm.Has("cancel"):
		if err = save(); err == nil {
			return true
		}
	}
	if question := v.questionIn(err); question != nil {
		if err = v.ask(question, true); err == nil {
			return true
		}
	}
	withhold(f, v.Scanner(project))
	if err != nil {
		v.status, _ = v.classify(err)
		mark(f, withoutAdvice(err))
	}
	return false
}

// Offer gives a form as it is to a visitor who has a permission, and to any other as one that they can only look at.
func (v *Visit) Offer(f *form.Form, permission access.Permission, project string) *form.Form {
	if !v.May(permission, project) {
		f.Lacks = string(permission)
		f.Disable()
	}
	return f
}

func mark(f *form.Form, err error) {
	problems, ok := errors.AsType[config.Problems](err)
	if !ok {
		f.Problem = err.Error()
	}
	for _, problem := range problems {
		field := f.At(problem.Field)
		if field == nil && len(f.Fields) == 1 {
			field = f.Fields[0]
		}
		if field == nil {
			f.Problem = strings.TrimSpace(f.Problem + "\n" + problem.String())
			continue
		}
		if problem.Secret && field.Problem == "" { // a secret that withhold did not find
			field.Value = ""
		}
		field.Problem = cmp.Or(field.Problem, field.Label+": "+problem.Message) // a message is worded to follow its field's name
	}
}

// Scanner has the secret detectors in force in a project, or else the global ones, or else the built-in ones.
func (v *Visit) Scanner(project string) *secrets.Scanner {
	var layers policy.Layers
	if p, err := v.Store.Project(v.Context(), project); err == nil && project != "" {
		layers = p.Layers
	} else if global, err := v.Store.Policy(v.Context()); err == nil {
		layers.Global = global.Policy
	}
	return secrets.Load(layers.Secrets())
}

// withhold takes every secret out of a form that is shown again. The store may have refused it for another reason
// before it came to look at them. Of a longer text, the rest is kept.
func withhold(f *form.Form, scanner *secrets.Scanner) {
	for _, field := range f.Fields {
		if secret, found := errors.AsType[*secrets.Refusal](scanner.Check(field.Name, field.Value)); found && !field.Patterns {
			if field.Value = scanner.Mask(field.Value); field.Control != form.Area {
				field.Value = ""
			}
			field.Problem = "Something here looked like a secret (" + secret.Detector + "), so it was taken out. " +
				"relaybay stores none: say where it lives instead."
		}
	}
}
