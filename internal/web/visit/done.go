package visit

import (
	"context"
	"errors"
	"net/http"

	"relaybay/internal/runner"
	"relaybay/internal/web/gate"
)

// Done ends a form that has acted. The browser goes on to an address, where a notice names what was done.
// An address with a fragment puts the focus there.
func (v *Visit) Done(notice, address string) error {
	return v.DoneWith(gate.Notice{Text: notice}, address)
}

// DoneWith is Done for a notice that has a caution or a secret.
func (v *Visit) DoneWith(notice gate.Notice, address string) error {
	v.outcome = &gate.Outcome{Address: address, Notice: notice}
	return nil
}

// DoneUnless is Done, unless the change was refused. One that holds although what follows it failed is done, with a caution.
func (v *Visit) DoneUnless(err error, notice, address string) error {
	switch {
	case Refused(err):
		return err
	case err != nil:
		return v.DoneWith(gate.Notice{Text: notice, Caution: err.Error()}, address)
	}
	return v.Done(notice, address)
}

// Refused reports whether an error means that nothing was changed.
func Refused(err error) bool {
	_, holds := errors.AsType[runner.Unfinished](err)
	return err != nil && !holds
}

// act runs the handler of a posted form. The same form, posted again from the same showing of its page, does not run it again.
func (v *Visit) act(handler Handler) error {
	// A change is carried through even if the browser has stopped waiting, as it does on a second click.
	v.Request = v.WithContext(context.WithoutCancel(v.Context()))
	var refusal, err error
	run := func() *gate.Outcome {
		refusal = handler(v)
		return v.outcome
	}
	if v.PostForm.Has("once") {
		v.outcome, err = v.session.Once(v.Context(), v.URL.Path+"?"+v.PostForm.Encode(), run)
	} else {
		run()
	}
	if v.outcome == nil {
		return errors.Join(refusal, err)
	}
	_ = v.session.Leave(v.Context(), v.outcome.Notice) // the change holds, with its notice or without
	if v.Header.Get(gate.KeyHeader) == "" {
		http.Redirect(v.Writer, v.Request, v.outcome.Address, http.StatusSeeOther)
		return nil
	}
	// A script could not read a redirect's fragment, nor tell a failure to load the next page from a failure to act.
	v.Writer.Header().Set("Location", v.outcome.Address)
	v.Writer.WriteHeader(http.StatusNoContent)
	return nil
}
