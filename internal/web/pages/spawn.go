package pages

import (
	"cmp"
	"slices"

	"relaybay/internal/node"
	"relaybay/internal/runner"
	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

func spawn(v *visit.Visit) error {
	if v.Store.Node == nil {
		return store.NotFound("%v", node.ErrNoMachine)
	}
	f, err := spawnForm(v)
	if err != nil {
		return err
	}
	if v.Submit(f, v.Form.Get("workspace"), func() error {
		a, err := runner.Spawn(v.Context(), v.Store, store.Spawn{
			Slug: f.Get("slug"), Under: f.Get("under"), Workspace: f.Get("workspace"), Prompt: f.Get("prompt"),
			Role: f.Get("role"), GitHubRole: f.Get("github-role"), ServiceProfile: f.Get("service-profile"), AccessSetting: chosenAccess(f),
		})
		if visit.Refused(err) {
			return err
		}
		return v.DoneUnless(err, "Started "+a.Slug+". Access: "+a.Describe()+".", view.AgentPath(a.Slug))
	}) {
		return nil
	}
	return v.Show("spawn", "Start an agent", f)
}

func spawnForm(v *visit.Visit) (*form.Form, error) {
	projects, projectsErr := v.Store.Projects(v.Context(), "", 0)
	projects = slices.DeleteFunc(projects, func(p *store.Project) bool { return !v.May(access.AgentCreate, p.Slug) })
	roles, rolesErr := v.Store.Roles(v.Context())
	profiles, profilesErr := v.Store.ServiceProfiles(v.Context())
	people, peopleErr := peopleFields(v, store.AccessSetting{})
	var runtime, gitHub []form.Choice
	offer := func(choices *[]form.Choice, role access.Role, fits, broad bool) {
		if choice := (form.Choice{Value: role.Name, Label: role.Name}); fits {
			if broad {
				choice.Hint = "broad"
			}
			*choices = append(*choices, choice)
		}
	}
	for _, role := range roles {
		if role.Name != access.RoleAdmin && role.Name != access.RoleMember && role.Name != access.RoleViewer { // those are for people
			offer(&runtime, role, role.FitsRuntime(), role.BroadAtRuntime())
			offer(&gitHub, role, role.FitsGitHub(), role.BroadOnGitHub())
		}
	}
	// The first choice is blank, so that the store applies rule 15 to whatever roles are posted.
	modes := append([]form.Choice{{Label: "By its roles", Hint: "Shared, or Private if one is broad"}}, accessChoices(true)...)
	f := form.New(
		form.Text("slug", "Name", "").Like("flaky-test").Needed(),
		form.Select("workspace", "Project", v.URL.Query().Get("workspace"),
			choicesOf("", projects, func(p *store.Project) string { return p.Slug })),
		form.Paragraph("prompt", "Prompt", "").Like("Find out why checkout_test fails one run in ten").Needed(),
		form.Select("role", "Runtime role", access.RoleAgent, runtime).Help("What it may do in relaybay."),
		form.Select("github-role", "GitHub role", access.RoleCodingAgent, gitHub).Help("What it may do on GitHub."),
		form.Select("service-profile", "Owner", "",
			choicesOf(v.Login+" (you)", profiles, func(p store.ServiceProfile) string { return p.Name })).
			Help("A service profile brings its own secrets and repositories."),
		form.Text("under", "Under the agent", v.URL.Query().Get("under")).Help("It then has that tree's owner and Access."),
		form.Radio("access", "Access", "", modes...),
	)
	f.Add(people...)
	if len(projects) == 0 {
		f.Lacks = string(access.AgentCreate)
	}
	return f, cmp.Or(projectsErr, rolesErr, profilesErr, peopleErr)
}

func choicesOf[T any](blank string, items []T, name func(T) string) []form.Choice {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return form.Choices(blank, names...)
}
