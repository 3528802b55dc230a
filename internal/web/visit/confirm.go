package visit

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"relaybay/internal/web/form"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// Question is what a person is asked before a change goes ahead. A handler gives it as its error.
type Question struct {
	Title, Text, Button string
	config.Difference

	// consent is what the form is posted with again, if the answer is yes.
	consent string
}

func (q *Question) Error() string { return q.Title }

// Confirm gives nil once the person has said yes to exactly this question, and until then the question.
// If what it would say has changed meanwhile, they are asked again.
func (v *Visit) Confirm(question Question) error {
	question.consent = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []any{question.Title, question.Text, question.Difference})))
	if slices.Contains(v.PostForm["confirm"], question.consent) {
		return nil
	}
	return &question
}

// Options gives the conditions of a change to what this request has loaded at a version: that it still has that version,
// and that it loosens no more than the person has agreed to.
func (v *Visit) Options(version int64) store.Options {
	options := store.Options{IfVersion: version}
	if consents := v.PostForm["confirm"]; len(consents) > 0 {
		options.Confirm = store.Confirm(consents[len(consents)-1])
	}
	return options
}

// Remove asks before it removes something, with a dry run to say what would go.
func (v *Visit) Remove(what, next string, version int64, remove func(store.Options) (config.Difference, error)) error {
	difference, err := remove(store.Options{IfVersion: version, DryRun: true})
	if err != nil {
		return err
	}
	if err := v.Confirm(Question{Title: "Remove " + what + "?", Button: "Remove", Difference: difference}); err != nil {
		return err
	}
	_, err = remove(store.Options{IfVersion: version, Confirm: store.ConfirmOnly(difference.Loosens)})
	return v.DoneUnless(err, "Removed "+what+".", next)
}

// Vanished is for the form of an item that is no longer there. It gives nil if the person has
// agreed to save what they typed as a new one.
func (v *Visit) Vanished(what string) error {
	if !v.Posted() {
		return ErrNoPage
	}
	err := v.Confirm(Question{
		Title: "Add it as a new " + what + "?", Button: "Add",
		Text: "Since you opened this " + what + ", it has been removed, or changed into another. Yours can be added beside the others.",
	})
	if err == nil {
		form.ForgetStored(v.PostForm)
	}
	return err
}

// questionIn gives the question that an error stands for, or nil.
func (v *Visit) questionIn(err error) *Question {
	if loosens, ok := errors.AsType[*store.LoosensError](err); ok {
		title := "This loosens live"
		if project := v.PathValue("project"); project != "" {
			title += " in " + project
		}
		return &Question{Title: title, Button: "Loosen live", Difference: loosens.Difference, consent: string(store.ConfirmOnly(loosens.Loosens))}
	}
	question, _ := errors.AsType[*Question](err)
	return question
}

// ask shows a question whose button posts the same form again. For a form that was typed in, so does Cancel.
func (v *Visit) ask(question *Question, typed bool) error {
	again := maps.Clone(v.PostForm)
	again.Add("confirm", question.consent)
	again.Set("back", v.Back())
	v.status = http.StatusOK
	return v.Show("question", question.Title, struct {
		*Question
		Again url.Values
		Typed bool
	}{question, again, typed})
}
