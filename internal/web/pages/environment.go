package pages

import (
	"slices"
	"strconv"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// place is the environment that an address names, and its project.
type place struct {
	Project     *store.Project
	Environment *store.Environment
}

func inEnvironment(handler func(*visit.Visit, place) error) visit.Handler {
	return func(v *visit.Visit) error {
		project, err := projectOf(v)
		if err != nil {
			return err
		}
		name := v.PathValue("environment")
		// A form also says which environment it was loaded for, since that may have been renamed meanwhile.
		if i := slices.IndexFunc(project.Environments, func(env store.Environment) bool { return env.ID == v.Field("loaded") }); i >= 0 {
			name = project.Environments[i].Name
		}
		env, err := project.Environment(name)
		if err != nil {
			return err
		}
		return handler(v, place{project, env})
	}
}

func environmentAddress(env *store.Environment) string {
	return view.Path("projects", env.Project, "environments", env.Name)
}

// anchor is the place of an environment on its project's page.
func anchor(project *store.Project, name string) string {
	return projectAddress(project) + "#env-" + name
}

// edit changes the environment, and goes back to its place on the project's page.
func (p place) edit(v *visit.Visit, notice string, change func(*policy.Environment) error) error {
	var name string
	_, err := v.Store.EditEnvironment(v.Context(), p.Project.Slug, p.Environment.Name, v.Options(p.Environment.Version),
		func(env *policy.Environment) error {
			err := change(env)
			name = env.Name
			return err
		})
	return v.DoneUnless(err, notice, anchor(p.Project, name))
}

// levelRow is one capability's own level, and the level in force.
type levelRow struct {
	Capability policy.Capability
	Field      *form.Field
	Effective  policy.Setting[policy.Level]
}

type environmentData struct {
	place
	Form    *form.Form
	General []*form.Field
	Levels  []levelRow
}

func environmentForm(v *visit.Visit, p place) environmentData {
	env := p.Environment
	f := form.New(
		form.Text("name", "Name", env.Name).Like("staging").Needed(),
		form.Text("base_url", "Base URL", env.BaseURL).Like("https://staging.example.com"),
		form.Radio("kind", "Kind", env.Kind,
			form.Choice{Value: string(policy.Local), Label: "local", Hint: "On a developer's machine"},
			form.Choice{Value: string(policy.Test), Label: "test", Hint: "Shared, and safe to break"},
			form.Choice{Value: string(policy.Live), Label: "live", Hint: "Real users and real data"}),
		form.Paragraph("notes", "Notes", env.Notes).Help("Agents read these with the map."),
		signInFlag(&env.Environment),
	)
	f.Field(signInField).OffWhen = "kind=" + string(policy.Live)
	data := environmentData{place: p, Form: f, General: f.Fields}
	addLevel := func(key string, capability policy.Capability, own policy.Level) {
		field := form.Select(key, capabilityLabel(capability), own, form.Choices("inherit", policy.Levels...))
		if effective := env.Effective[capability]; own != "" && own != effective.Value {
			field.Overridden = "Overridden by: " + string(effective.Layer)
		}
		f.Add(field)
		data.Levels = append(data.Levels, levelRow{capability, field, env.Effective[capability]})
	}
	addLevel("level", policy.Default, env.Level)
	for _, capability := range config.LevelKeys() {
		if own := env.Levels[capability]; capability != policy.Default || own != "" {
			addLevel("levels."+string(capability), capability, own)
		}
	}
	data.Levels[0].Field.Label = "Every capability"
	data.restrict(v)
	return data
}

// restrict disables what the visitor may not change: levels and the kind take one permission, and the rest another.
func (d environmentData) restrict(v *visit.Visit) {
	edits, setsLevels := v.May(access.EnvironmentEdit, d.Project.Slug), v.May(access.LevelEdit, d.Project.Slug)
	exists := d.Environment.ID != 0
	if !edits && (!setsLevels || !exists) {
		v.Offer(d.Form, access.EnvironmentEdit, d.Project.Slug)
		return
	}
	for _, field := range d.Form.Fields {
		allowed := edits
		if strings.HasPrefix(field.Name, "level") || field.Name == "kind" && exists {
			allowed = setsLevels
		}
		if !allowed {
			field.Disable()
		}
	}
}

func capabilityLabel(capability policy.Capability) string {
	if capability == policy.Default {
		return "any other call"
	}
	return string(capability)
}

const signInField = "sign_in.allowed"

func signInFlag(env *policy.Environment) *form.Field {
	field := form.Check(signInField, "Agents may sign in to the application", env.SignInAllowed())
	field.Disabled = env.Kind == policy.Live
	return field.Help("Never on live, where an agent would act as a real user. No level or unlock turns it on.")
}

// setSignIn writes the flag only where the box differs from what the environment would have anyway.
func setSignIn(env *policy.Environment, f *form.Form) error {
	wanted := f.Get(signInField) != ""
	if wanted == env.SignInAllowed() {
		return nil
	}
	return config.SetField(env, signInField, strconv.FormatBool(wanted))
}

func fillEnvironment(env *policy.Environment, f *form.Form) error {
	if err := setFields(env, f); err != nil {
		return err
	}
	return setSignIn(env, f)
}

// setFields stores a form whose fields are named by TOML keys.
func setFields(into any, f *form.Form) error {
	for key, text := range f.Texts() {
		if err := config.SetField(into, key, text); err != nil {
			return err
		}
	}
	return nil
}

func addEnvironment(v *visit.Visit) error {
	project, err := projectOf(v)
	if err != nil {
		return err
	}
	data := environmentForm(v, place{project, &store.Environment{Environment: policy.Environment{Kind: policy.Test}}})
	if v.Submit(data.Form, project.Slug, func() error {
		var env policy.Environment
		if err := fillEnvironment(&env, data.Form); err != nil {
			return err
		}
		_, err := v.Store.AddEnvironment(v.Context(), project.Slug, &env, v.Options(0))
		return v.DoneUnless(err, "Added "+env.Name+". Its access entries tell the guard which calls reach it.", anchor(project, env.Name))
	}) {
		return nil
	}
	return v.Show("environment", titled("Add an environment", project), data)
}

func editEnvironment(v *visit.Visit, p place) error {
	data := environmentForm(v, p)
	if v.Submit(data.Form, p.Project.Slug, func() error {
		return p.edit(v, "Saved "+data.Form.Get("name")+". It holds from the next call.", func(env *policy.Environment) error {
			return fillEnvironment(env, data.Form)
		})
	}) {
		return nil
	}
	return v.Show("environment", titled(p.Environment.Name, p.Project), data)
}

func moveEnvironment(v *visit.Visit, p place) error {
	to := p.Environment.Position + int(v.Field("by"))
	_, err := v.Store.MoveEnvironment(v.Context(), p.Project.Slug, p.Environment.Name, to, v.Options(0))
	return v.DoneUnless(err, "", projectAddress(p.Project))
}

func removeEnvironment(v *visit.Visit, p place) error {
	return v.Remove(p.Environment.Name, projectAddress(p.Project), p.Environment.Version, func(options store.Options) (config.Difference, error) {
		return v.Store.RemoveEnvironment(v.Context(), p.Project.Slug, p.Environment.Name, options)
	})
}
