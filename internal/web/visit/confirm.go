package visit

import (
	"maps"
	"net/http"
	"net/url"

	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// Options gives the conditions that a posted form puts on its change: the version that the person saw,
// and what they have agreed to loosen.
func (v *Visit) Options() store.Options {
	return store.Options{IfVersion: v.Field("version"), Confirm: store.Confirm(v.PostFormValue("confirm"))}
}

// Question is what a person is asked before a change goes ahead.
type Question struct {
	Title, Text, Button string
	config.Difference
}

// Confirmed reports whether the form comes from a Question that was answered with yes.
func (v *Visit) Confirmed() bool { return v.PostFormValue("confirm") != "" }

// Ask shows a question whose button posts the same form again, with consent to exactly what was shown.
func (v *Visit) Ask(question Question) error {
	again := maps.Clone(v.PostForm)
	again.Set("confirm", string(store.ConfirmOnly(question.Loosens)))
	again.Set("back", v.Back())
	v.status = http.StatusOK
	return v.Show("confirm", question.Title, struct {
		Question
		Again url.Values
	}{question, again})
}

// Remove asks before it removes something, with a dry run to say what would go.
func (v *Visit) Remove(what, next string, remove func(store.Options) (config.Difference, error)) error {
	options := v.Options()
	options.DryRun = !v.Confirmed()
	difference, err := remove(options)
	switch {
	case err != nil:
		return err
	case options.DryRun:
		return v.Ask(Question{Title: "Remove " + what + "?", Button: "Remove", Difference: difference})
	}
	return v.Done("Removed "+what+".", next)
}
