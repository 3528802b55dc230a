package pages

import (
	"slices"
	"strconv"

	"relaybay/internal/web/form"
	"relaybay/internal/web/gate"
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
	// Permanent is set for a chosen item that cannot be removed.
	Permanent bool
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
	// Held lists the chosen account's tokens.
	Held          []store.Token
	ManagesTokens bool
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
	}
	if data.Tokens {
		// Anyone may look at an account, but not at its tokens.
		data.Held, err = v.Store.Tokens(v.Context(), chosen)
		data.ManagesTokens = err == nil
	}
	if v.Posted() {
		if answered, err := data.act(v); answered {
			return err
		}
	}
	return v.Show("team", data.Tab.Title, data)
}

// act does what was posted. It leaves the visit unanswered when the form has been refused and marked.
func (d *teamData) act(v *visit.Visit) (answered bool, err error) {
	list := view.Path("team", d.Tab.Key)
	switch do := v.PostFormValue("do"); {
	case do == "remove" && d.Chosen != nil:
		what := "the " + d.One + " " + d.Chosen.Name
		if err := v.Confirm(visit.Question{Title: "Remove " + what + "?", Text: removalNote(d.Tab.Key), Button: "Remove"}); err != nil {
			return true, err
		}
		return true, v.DoneUnless(d.remove(), "Removed "+what+".", list)
	case do == "new-token" && d.Tokens:
		token, err := v.Store.NewToken(v.Context(), d.Chosen.Key)
		if err != nil {
			return true, err
		}
		return true, v.DoneWith(gate.Notice{Text: "A new token for " + d.Chosen.Name + ".", Secret: token}, v.URL.EscapedPath())
	case (do == "revoke-tokens" || v.PostForm.Has("ending")) && d.Tokens:
		return true, d.revoke(v, v.PostFormValue("ending"))
	case d.Form == nil:
		return true, visit.ErrNoPage
	}
	return v.Submit(d.Form, "", func() error { return v.DoneUnless(d.save(), "Saved the "+d.One+".", list) }), nil
}

// revoke takes back the token with an ending, or all of them for "".
func (d *teamData) revoke(v *visit.Visit, ending string) error {
	what := "the token of " + d.Chosen.Name + " that ends in " + ending
	if ending == "" {
		what = view.Count(len(d.Held), "token", "tokens") + " of " + d.Chosen.Name
	}
	question := visit.Question{Title: "Revoke " + what + "?", Text: "Whatever signed in that way is signed out at once.", Button: "Revoke"}
	if err := v.Confirm(question); err != nil {
		return err
	}
	_, err := v.Store.RevokeTokens(v.Context(), d.Chosen.Key, ending)
	return v.DoneUnless(err, "Revoked "+what+".", v.URL.EscapedPath())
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
