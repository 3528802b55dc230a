package pages

import (
	"fmt"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

func texts[T any](items []T) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = fmt.Sprint(item)
	}
	return list
}

func keyUnless(builtIn bool, name string) string {
	if builtIn {
		return ""
	}
	return name
}

func roleRoster(v *visit.Visit, chosen string) (*roster, error) {
	ctx, s := v.Context(), v.Store
	roles, err := s.Roles(ctx)
	r := &roster{
		One: "role", About: "A list of permissions, granted to people or given to an agent. A role is never edited.",
		Columns: []string{"Name", "Permissions", "Broad"}, Manages: v.May(access.RoleManage, ""),
		remove: func() error { return s.RemoveRole(ctx, chosen) },
	}
	for _, role := range roles {
		var broad []string
		if role.BroadAtRuntime() {
			broad = append(broad, "runtime")
		}
		if role.BroadOnGitHub() {
			broad = append(broad, "GitHub")
		}
		cells := []string{strings.Join(texts(role.Permissions), ", "), strings.Join(broad, ", ")}
		r.Rows = append(r.Rows, rosterRow{keyUnless(role.BuiltIn, role.Name), role.Name, cells})
	}
	if chosen == "" {
		offered := append([]access.Permission{"*", "agent.*"}, access.Permissions()...)
		r.Form = namedForm("", form.Several("permissions", "Permissions", nil, form.Choices("", offered...)))
		r.save = func() error { return s.AddRole(ctx, r.Form.Get("name"), r.Form.List("permissions")) }
	}
	return r, err
}

func profileRoster(v *visit.Visit, chosen string) (*roster, error) {
	ctx, s := v.Context(), v.Store
	profiles, err := s.ServiceProfiles(ctx)
	r := &roster{
		One: "service profile", About: "An owner of agents that is not a person, with its own secrets and repositories.",
		Columns: []string{"Name", "Repositories", "Secrets"}, Manages: v.May(access.ServiceProfileManage, ""),
		remove: func() error { return s.RemoveServiceProfile(ctx, chosen) },
	}
	var old store.ServiceProfile
	for _, p := range profiles {
		cells := []string{strings.Join(p.Repositories, ", "), strings.Join(texts(p.Secrets), ", ")}
		r.Rows = append(r.Rows, rosterRow{p.Name, p.Name, cells})
		if p.Name == chosen {
			old = p
		}
	}
	r.Form = namedForm(chosen,
		form.Lines("repository", "Repositories", old.Repositories).Like("OWNER/NAME").Help("One to a line. With none, any is allowed."),
		form.Lines("secret", "Where its secrets live", texts(old.Secrets)).Help("One to a line: NAME=env:VARIABLE or NAME=file:/path."))
	r.save = func() error {
		profile := store.ServiceProfile{Name: nameIn(r.Form, chosen), Repositories: r.Form.List("repository")}
		for _, line := range r.Form.List("secret") {
			secret, err := store.ParseProfileSecret(line)
			if err != nil {
				return err
			}
			profile.Secrets = append(profile.Secrets, secret)
		}
		return s.SaveServiceProfile(ctx, profile, chosen != "")
	}
	return r, err
}

func steeringRoster(v *visit.Visit, chosen string) (*roster, error) {
	ctx, s := v.Context(), v.Store
	policies, err := s.SteeringPolicies(ctx)
	r := &roster{
		One: "steering policy", About: "Whose comments and reviews on GitHub reach an agent. A person's agent always admits its owner.",
		Columns: []string{"Name", "Admits", "And these GitHub ids"}, Manages: v.May(access.SteeringPolicyManage, ""),
		remove: func() error { return s.RemoveSteeringPolicy(ctx, chosen) },
	}
	old := access.DefaultSteeringPolicy()
	for _, p := range policies {
		cells := []string{string(p.Least), strings.Join(texts(p.GitHubIDs), ", ")}
		r.Rows = append(r.Rows, rosterRow{keyUnless(p.BuiltIn, p.Name), p.Name, cells})
		if p.Name == chosen {
			old = p
		}
	}
	r.Form = namedForm(chosen,
		form.Select("association", "Least association", old.Least,
			form.Choices("", access.Nobody, access.Member, access.Collaborator, access.Anyone)),
		form.Lines("github_ids", "GitHub ids", texts(old.GitHubIDs)).Help("Admitted whatever their association."))
	r.save = func() error {
		steering := access.SteeringPolicy{Name: nameIn(r.Form, chosen), Least: access.Association(r.Form.Get("association"))}
		for _, word := range r.Form.Words("github_ids") {
			id, err := gitHubID("github_ids", word)
			if err != nil {
				return err
			}
			steering.GitHubIDs = append(steering.GitHubIDs, id)
		}
		return s.SaveSteeringPolicy(ctx, steering, chosen != "")
	}
	return r, err
}
