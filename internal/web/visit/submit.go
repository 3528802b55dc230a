package visit

import (
	"cmp"
	"errors"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/secrets"
	"relaybay/pkg/store"
)

// Submit saves a form if it was posted, and reports whether that has answered the visit. Save must answer when it
// succeeds. When the store refuses, the form is marked, and the caller shows it again as on a first visit.
// The project, or "" for none, says which detectors find secrets.
func (v *Visit) Submit(f *form.Form, project string, save func() error) (answered bool) {
	if !v.Posted() {
		return false
	}
	f.Read(v.PostForm)
	current := f.Version
	f.Version = v.Field("version") // so that a stale form stays stale
	var err error
	if f.Pinned {
		err = v.Options().Fresh("this", current)
	}
	if err == nil {
		err = save()
	}
	if _, unconfirmed := errors.AsType[*store.LoosensError](err); unconfirmed {
		v.fail(err)
		return true
	}
	if err == nil {
		return true
	}
	v.status, _ = v.classify(err)
	f.Stale = errors.Is(err, store.ErrStale)
	withhold(f, v.Scanner(project))
	mark(f, err)
	return false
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
		// A message is worded to follow its field's name.
		field.Problem = cmp.Or(field.Problem, field.Label+": "+problem.Message)
		if problem.Secret {
			field.Value = ""
		}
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
	scanner, _ := secrets.New(layers.Secrets())
	return scanner
}

// withhold empties every field that holds a secret. The store may have refused the form for another reason
// before it came to look at them.
func withhold(f *form.Form, scanner *secrets.Scanner) {
	for _, field := range f.Fields {
		if secret, found := errors.AsType[*secrets.Refusal](scanner.Check(field.Name, field.Value)); found && !field.Patterns {
			field.Value = ""
			field.Problem = "This looked like a secret (" + secret.Detector + "), so it was cleared. " +
				"relaybay stores none: say where it lives instead."
		}
	}
}
