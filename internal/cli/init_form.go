package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"charm.land/huh/v2"

	"relaybay/internal/discover"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// initForm lets a person correct a guess, one change at a time.
type initForm struct {
	*app
	guess  *discover.Map
	global policy.Policy
	isFree func(slug string) bool
}

var (
	errCancelled = errors.New("nothing was changed")
	// errNoAnswer ends a step that was left blank, and goes back to the question.
	errNoAnswer = errors.New("no answer")
)

func (f *initForm) run() error {
	steps := []struct {
		label string
		do    func() error
	}{
		{"Yes: write relaybay.toml and switch the guard on", nil},
		{"Move, add or leave out what was found", f.move},
		{"Add something that was not found", f.add},
		{"Rename the project", f.rename},
		{"Cancel", nil},
	}
	var options []huh.Option[int]
	for i, step := range steps {
		options = append(options, huh.NewOption(step.label, i))
	}
	for {
		var chosen int
		if err := f.ask(huh.NewSelect[int]().Title("Is this right?").Options(options...).Value(&chosen)); err != nil {
			return err
		}
		switch {
		case chosen == 0:
			return nil
		case steps[chosen].do == nil:
			return errCancelled
		}
		switch err := steps[chosen].do(); {
		case err == nil:
			f.printGuess(f.guess)
		case errors.Is(err, errNoAnswer):
			f.printf("%v\n\n", dim.on("Left as it was."))
		default:
			return err
		}
	}
}

// ask shows each field on a page of its own.
func (f *initForm) ask(fields ...huh.Field) error {
	var pages []*huh.Group
	for _, field := range fields {
		pages = append(pages, huh.NewGroup(field))
	}
	form := huh.NewForm(pages...).WithInput(f.in).WithOutput(f.out).WithAccessible(os.Getenv("TERM") == "dumb")
	err := form.WithTheme(huh.ThemeFunc(huh.ThemeBase16)).Run()
	if errors.Is(err, huh.ErrUserAborted) {
		return errCancelled
	}
	return err
}

func (f *initForm) destination(title string, into *string, more ...huh.Option[string]) huh.Field {
	names := f.guess.Environments()
	slices.Reverse(names)
	var options []huh.Option[string]
	for _, name := range append(names, discover.Staging, discover.Local) {
		if !slices.ContainsFunc(options, func(o huh.Option[string]) bool { return o.Value == name }) {
			options = append(options, huh.NewOption(fmt.Sprintf("%s (%s)", name, discover.KindOf(name)), name))
		}
	}
	*into = discover.Production
	return huh.NewSelect[string]().Title(title).Options(append(options, more...)...).Value(into)
}

func (f *initForm) move() error {
	listed := offersOf(f.guess)
	for _, name := range slices.Backward(f.guess.Environments()) {
		listed = append(listed, placesOnly(f.guess.In(name))...)
	}
	if len(listed) == 0 {
		return f.add()
	}
	var options []huh.Option[*discover.Guess]
	for _, g := range listed {
		options = append(options, huh.NewOption(f.sprintf("%-10s  %-8s  %s", cmp.Or(g.Environment, "left out"), g.Kind, g.Title), g))
	}
	var picked []*discover.Guess
	var to string
	pick := huh.NewMultiSelect[*discover.Guess]().Title("Which entries? Mark them with space, then press enter.")
	if err := f.ask(pick.Options(options...).Value(&picked).Height(min(len(options), 16) + 2)); err != nil || len(picked) == 0 {
		return cmp.Or(err, errNoAnswer)
	}
	if err := f.ask(f.destination("Where do they belong?", &to, huh.NewOption("nowhere: leave them out", ""))); err != nil {
		return err
	}
	for _, g := range picked {
		g.Environment, g.Suggested, g.Why, g.Untied = to, "", "your choice", false
	}
	return nil
}

func (f *initForm) add() error {
	var field, name, to string
	var added *discover.Guess
	what := huh.NewSelect[string]().Title("What is it?").Value(&field).Options(
		huh.NewOption("a host name, address or range: a server, a database or a site", "hosts."+config.ValueField),
		huh.NewOption("a kube context", "kubectl.context"),
		huh.NewOption("an alias from the ssh config", "ssh.alias"),
		huh.NewOption("an MCP server", "mcp.server"),
	)
	input := huh.NewInput().Title("Its name, with no password or key").Value(&name).Validate(func(text string) (err error) {
		var entry policy.Environment
		kind, key, _ := strings.Cut(field, ".")
		added = nil
		if strings.TrimSpace(text) == "" {
			return nil
		}
		if err = config.SetEntry(&entry, kind, config.NewEntry, map[string]string{key: text}); err == nil {
			added, err = discover.NewGuess(entry, f.global)
		}
		return firstProblem(err)
	})
	if err := f.ask(what, input.Description("Leave it empty to go back.")); err != nil || added == nil {
		return cmp.Or(err, errNoAnswer)
	}
	if err := f.ask(f.destination("Where does it belong?", &to)); err != nil {
		return err
	}
	added.Environment, added.Sources = to, []string{"added by you"}
	f.guess.Guesses = append(f.guess.Guesses, added)
	return nil
}

func (f *initForm) rename() error {
	slug := f.guess.Slug
	err := f.ask(huh.NewInput().Title("The project's short name").Value(&slug).Validate(func(text string) error {
		if !f.isFree(strings.TrimSpace(text)) {
			return errors.New("another project has that name")
		}
		return firstProblem(config.CheckProject(&policy.Project{Slug: text}, f.global))
	}))
	if err == nil {
		f.guess.Slug = strings.ToLower(strings.TrimSpace(slug))
	}
	return err
}

// firstProblem drops the field's path, which means nothing beside a single input.
func firstProblem(err error) error {
	if problems, ok := errors.AsType[config.Problems](err); ok {
		return errors.New("this " + problems[0].Message)
	}
	return err
}
