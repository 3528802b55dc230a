package pages

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

func accountRoster(v *visit.Visit, chosen string) (*roster, error) {
	ctx, s := v.Context(), v.Store
	accounts, err := s.Accounts(ctx)
	login := form.Text("login", "Login", chosen).Needed()
	id := form.Text("github_id", "GitHub id", "").Help("The number by which their comments steer their own agents.")
	r := &roster{
		One: "account", About: "A new account sees nothing until it has a grant, and signs in with a token.",
		Columns: []string{"Login", "Groups", "GitHub id", "Signs in with"}, Manages: v.May(access.AccountManage, ""),
		Form: form.New(login, id), Tokens: chosen != "", remove: func() error { return s.RemoveAccount(ctx, chosen) },
	}
	var old store.Account
	for _, account := range accounts {
		number := strings.TrimPrefix(strconv.FormatInt(account.GitHubID, 10), "0")
		var ways []string
		if account.OSUser {
			ways = append(ways, "the store's OS user")
		}
		if account.Tokens > 0 {
			ways = append(ways, view.Count(account.Tokens, "token", "tokens"))
		}
		cells := []string{strings.Join(account.Groups, ", "), number, cmp.Or(strings.Join(ways, ", "), "no token yet")}
		r.Rows = append(r.Rows, rosterRow{account.Login, account.Login, cells})
		if account.Login == chosen {
			old, id.Value, r.Permanent = account, number, account.OSUser
		}
	}
	r.save = func() error {
		number, err := gitHubID(id.Name, id.Value)
		if err == nil && chosen == "" {
			return s.AddAccount(ctx, login.Value, number)
		}
		if err != nil {
			return err
		}
		var settings store.AccountSettings
		if number != old.GitHubID {
			settings.GitHubID = &number
		}
		if !strings.EqualFold(login.Value, chosen) {
			settings.Login = &login.Value
		}
		return s.SetAccount(ctx, chosen, settings)
	}
	return r, err
}

func groupRoster(v *visit.Visit, chosen string) (*roster, error) {
	ctx, s := v.Context(), v.Store
	groups, groupsErr := s.Groups(ctx)
	accounts, accountsErr := s.Accounts(ctx)
	r := &roster{
		One: "group", About: "A group can hold grants, and be named in an agent's Access.", Columns: []string{"Name", "Members"},
		Manages: v.May(access.AccountManage, ""), remove: func() error { return s.RemoveGroup(ctx, chosen) },
	}
	var old []string
	for _, group := range groups {
		r.Rows = append(r.Rows, rosterRow{group.Name, group.Name, []string{strings.Join(group.Members, ", ")}})
		if group.Name == chosen {
			old = group.Members
		}
	}
	logins := choicesOf("", accounts, func(a store.Account) string { return a.Login })
	r.Form = namedForm(chosen, form.Several("members", "Members", old, logins))
	r.save = func() error {
		return s.SaveGroup(ctx, store.Group{Name: nameIn(r.Form, chosen), Members: r.Form.List("members")}, chosen != "")
	}
	return r, cmp.Or(groupsErr, accountsErr)
}

// namedForm asks for a name only for a new item.
func namedForm(chosen string, fields ...*form.Field) *form.Form {
	if chosen == "" {
		fields = slices.Insert(fields, 0, form.Text("name", "Name", "").Needed())
	}
	return form.New(fields...)
}

func nameIn(f *form.Form, chosen string) string {
	if chosen != "" {
		return chosen
	}
	return f.Get("name")
}

func grantRoster(v *visit.Visit, chosen string) (*roster, error) {
	ctx, s := v.Context(), v.Store
	grants, grantsErr := s.Grants(ctx)
	f, formErr := grantForm(v)
	r := &roster{
		One: "grant", About: "A grant gives a role on one project or on all. It never admits anyone to an agent: Access does.",
		Columns: []string{"To", "Role", "On"}, Manages: len(f.Field("workspace").Choices) > 0,
		remove: func() error { return s.RemoveGrant(ctx, store.Grant{ID: v.Number("key")}) },
		save: func() error {
			grant := store.Grant{Role: f.Get("role"), Workspace: f.Get("workspace")}
			switch kind, name, _ := strings.Cut(f.Get("holder"), " "); kind {
			case "user":
				grant.User = name
			case "group":
				grant.Group = name
			case "profile":
				grant.ServiceProfile = name
			}
			return s.AddGrant(ctx, grant)
		},
	}
	if chosen == "" {
		r.Form = f
	}
	for _, grant := range grants {
		row := rosterRow{strconv.FormatInt(grant.ID, 10), grant.Holder(), []string{grant.Role, grant.Scope()}}
		r.Rows = append(r.Rows, row)
		if row.Key == chosen {
			r.One = "grant of " + grant.Role + " to"
		}
	}
	return r, cmp.Or(grantsErr, formErr)
}

func grantForm(v *visit.Visit) (*form.Form, error) {
	ctx, s := v.Context(), v.Store
	roles, rolesErr := s.Roles(ctx)
	accounts, accountsErr := s.Accounts(ctx)
	groups, groupsErr := s.Groups(ctx)
	profiles, profilesErr := s.ServiceProfiles(ctx)
	projects, projectsErr := s.Projects(ctx, "", 0)
	everywhere := v.May(access.GrantManage, "")
	projects = slices.DeleteFunc(projects, func(p *store.Project) bool { return !everywhere && !v.May(access.GrantManage, p.Slug) })
	places := choicesOf("", projects, func(p *store.Project) string { return p.Slug })
	if everywhere {
		places = append(places, form.Choice{Label: "the tenant: every project"})
	}
	holders := slices.Concat(
		choicesOf("choose…", accounts, func(a store.Account) string { return "user " + a.Login }),
		choicesOf("", groups, func(g store.Group) string { return "group " + g.Name }),
		choicesOf("", profiles, func(p store.ServiceProfile) string { return "profile " + p.Name }))
	first := ""
	if len(places) > 0 {
		first = places[0].Value
	}
	return form.New(
		form.Select("holder", "To", "", holders).Needed(),
		form.Select("role", "Role", access.RoleMember, choicesOf("", roles, func(r access.Role) string { return r.Name })),
		form.Select("workspace", "On", first, places),
	), cmp.Or(rolesErr, accountsErr, groupsErr, profilesErr, projectsErr)
}
