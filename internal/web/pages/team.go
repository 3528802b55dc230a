package pages

import (
	"slices"
	"strconv"

	"relaybay/internal/web/form"
	"relaybay/internal/web/view"
	"relaybay/internal/web/visit"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// roster is one list of the Team page, with the form that adds to it or edits its chosen item.
type roster struct {
	One, About string
	Columns    []string
	Rows       []rosterRow
	// Manages says whether the visitor is offered the form.
	Manages bool
	// Form is nil for a chosen item that can only be removed.
	Form *form.Form
	// Tokens offers the chosen account's tokens.
	Tokens       bool
	save, remove func() error
}

type rosterRow struct {
	// Key is the item's name in an address. It is empty for one that is built in.
	Key, Name string
	Cells     []string
}

// rosterTab loads a roster. Chosen is the key of the item being edited, or empty.
type rosterTab struct {
	Key, Title string
	load       func(v *visit.Visit, chosen string) (*roster, error)
}

func rosterTabs() []rosterTab {
	return []rosterTab{
		{"accounts", "Accounts", accountRoster}, {"groups", "Groups", groupRoster}, {"grants", "Grants", grantRoster},
		{"roles", "Roles", roleRoster}, {"service-profiles", "Service profiles", profileRoster},
		{"steering-policies", "Steering policies", steeringRoster},
	}
}

type teamData struct {
	*roster
	Tabs   []rosterTab
	Tab    rosterTab
	Chosen *rosterRow
	// Token is one that has just been made, and is never shown again.
	Token string
	// Held lists the chosen account's tokens.
	Held []store.Token
}

func team(v *visit.Visit) error {
	data, chosen := teamData{Tabs: rosterTabs()}, v.PathValue("key")
	tab := slices.IndexFunc(data.Tabs, func(t rosterTab) bool { return t.Key == v.PathValue("roster") || v.PathValue("roster") == "" })
	if tab < 0 {
		return visit.ErrNoPage
	}
	data.Tab = data.Tabs[tab]
	var err error
	if data.roster, err = data.Tab.load(v, chosen); err != nil {
		return err
	}
	if chosen != "" {
		row := slices.IndexFunc(data.Rows, func(r rosterRow) bool { return r.Key == chosen })
		if row < 0 {
			return visit.ErrNoPage
		}
		data.Chosen = &data.Rows[row]
		if data.Form != nil {
			data.Form.Pin()
		}
	}
	list := view.Path("team", data.Tab.Key)
	switch do := v.PostFormValue("do"); {
	case do == "remove" && data.Chosen != nil:
		what := "the " + data.One + " " + data.Chosen.Name
		if !v.Confirmed() {
			return v.Ask(visit.Question{Title: "Remove " + what + "?", Text: removalNote(data.Tab.Key), Button: "Remove"})
		}
		return v.DoneUnless(data.remove(), "Removed "+what+".", list)
	case do == "new-token" && data.Tokens:
		if data.Token, err = v.Store.NewToken(v.Context(), chosen); err != nil {
			return err
		}
		if data.roster, err = data.Tab.load(v, chosen); err != nil {
			return err
		}
	case (do == "revoke-tokens" || v.PostForm.Has("ending")) && data.Tokens:
		revoked, err := v.Store.RevokeTokens(v.Context(), chosen, v.PostFormValue("ending"))
		return v.DoneUnless(err, "Revoked "+view.Count(int(revoked), "token", "tokens")+". Sessions signed in that way have ended.", list)
	case data.Form != nil && v.Submit(data.Form, "", func() error { return v.DoneUnless(data.save(), "Saved the "+data.One+".", list) }):
		return nil
	}
	if data.Tokens {
		data.Held, _ = v.Store.Tokens(v.Context(), chosen) // anyone may look at an account, but not at its tokens
	}
	return v.Show("team", data.Tab.Title, data)
}

func removalNote(tab string) string {
	switch tab {
	case "accounts":
		return "Its tokens and grants go with it, and its agents are stopped."
	case "groups":
		return "Its grants go with it, and so does its place in any agent's Access."
	case "service-profiles":
		return "Its grants go with it."
	}
	return "This holds at once."
}

// gitHubID reads a numeric id, where blank is zero.
func gitHubID(field, text string) (int64, error) {
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil && text != "" {
		return 0, config.Problems{{Field: field, Message: "must be a number, as `gh api users/LOGIN --jq .id` prints"}}
	}
	return id, nil
}
