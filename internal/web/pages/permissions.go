package pages

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/internal/web/form"
	"relaybay/internal/web/visit"
	"relaybay/pkg/access"
	"relaybay/pkg/store"
)

// groupMark tells a group from a login in a form. No name can start with it.
const groupMark = "@"

// permissionsPanel gives the two rows of an agent's Access section. Each is its own form,
// so that saving one never puts back an old value of the other.
func permissionsPanel(v *visit.Visit, a *store.Agent) (steeringRow, accessRow *form.Form, err error) {
	policies, err := v.Store.SteeringPolicies(v.Context())
	var choices []form.Choice
	for _, p := range policies {
		choices = append(choices, form.Choice{Value: p.Name, Label: strings.Replace(p.Name, access.OwnerOnly, "Owner only", 1)})
	}
	steering := form.Select("steering", "GitHub", a.SteeringPolicy, choices).Help("Whose pull request comments steer it.")
	mode := form.Select("access", "relaybay", a.Access, accessChoices(false)).Help("Who may use it and its whole tree.")
	people, peopleErr := peopleFields(v, a.AccessSetting)
	steeringRow, accessRow = form.New(steering), form.New(append([]*form.Field{mode}, people...)...)
	disable := func(row *form.Form, why string) {
		row.Disable()
		row.Fields[0].Help(why)
	}
	only := "This can be changed only by " + a.Controller + "."
	if a.Kind == store.Subagent {
		disable(steeringRow, "A subagent has the settings of its session.")
	} else if !a.May.Control {
		disable(steeringRow, only)
	}
	if !a.May.Control {
		disable(accessRow, only)
	} else if !a.May.ChangeAccess {
		disable(accessRow, "Access is set on the top-level agent, for its whole tree.")
	}
	return steeringRow, accessRow, cmp.Or(err, peopleErr)
}

func accessChoices(explained bool) []form.Choice {
	choices := []form.Choice{
		{Value: string(access.Shared), Label: "Shared", Hint: "Anyone in the tenant"},
		{Value: string(access.Selected), Label: "Selected people…", Hint: "Those you name"},
		{Value: string(access.Private), Label: "Private", Hint: "Its owner and tenant admins"},
	}
	for i := range choices {
		if !explained {
			choices[i].Hint = ""
		}
	}
	return choices
}

// peopleFields lists who is named, with a field to add more. They show while Access is Selected.
func peopleFields(v *visit.Visit, setting store.AccessSetting) ([]*form.Field, error) {
	accounts, accountsErr := v.Store.Accounts(v.Context())
	groups, groupsErr := v.Store.Groups(v.Context())
	names := slices.Clone(setting.Users)
	for _, group := range setting.Groups {
		names = append(names, groupMark+group)
	}
	named := form.Several("named", "Named", names, form.Choices("", names...)).Help("With nobody named, it is Private.")
	more := form.Text("more", "Add people", "").Like("login, @group").Full()
	for _, account := range accounts {
		more.Choices = append(more.Choices, form.Choice{Value: account.Login})
	}
	for _, group := range groups {
		more.Choices = append(more.Choices, form.Choice{Value: groupMark + group.Name})
	}
	named.When, more.When = "access="+string(access.Selected), "access="+string(access.Selected)
	return []*form.Field{named, more}, cmp.Or(accountsErr, groupsErr)
}

// chosenAccess reads the fields of accessChoices and peopleFields.
func chosenAccess(f *form.Form) store.AccessSetting {
	setting := store.AccessSetting{Access: access.Mode(f.Get("access"))}
	if setting.Access != access.Selected {
		return setting // the names are hidden then
	}
	for _, name := range slices.Concat(f.Words("named"), f.Words("more")) {
		if group, isGroup := strings.CutPrefix(name, groupMark); isGroup {
			setting.Groups = append(setting.Groups, group)
		} else {
			setting.Users = append(setting.Users, name)
		}
	}
	if len(setting.Users)+len(setting.Groups) == 0 {
		setting.Access = access.Private // which is what selecting nobody comes to
	}
	return setting
}
