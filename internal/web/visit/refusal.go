package visit

import (
	"errors"
	"net/http"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// ErrNoPage is the error for an address that names nothing.
var ErrNoPage = errors.New("there is nothing at this address; it may have been renamed or removed")

// fail turns a handler's error into a page.
func (v *Visit) fail(err error) {
	if question := v.questionIn(err); question != nil {
		if err = v.ask(question, false); err == nil {
			return
		}
	}
	var title string
	v.status, title = v.classify(err)
	if err := v.Show("problem", title, struct{ Text, Back string }{withoutAdvice(err).Error(), v.Back()}); err != nil {
		http.Error(v.Writer, err.Error(), http.StatusInternalServerError)
	}
}

// withoutAdvice leaves out a next step that is for a terminal.
func withoutAdvice(err error) error {
	if advised, ok := errors.AsType[*store.Advised](err); ok {
		return advised.Refusal
	}
	return err
}

func (v *Visit) classify(err error) (status int, title string) {
	_, denied := errors.AsType[*access.Denied](err)
	_, refused := errors.AsType[config.Problems](err)
	switch {
	case denied:
		return http.StatusForbidden, "Not allowed"
	case errors.Is(err, store.ErrNotFound), errors.Is(err, ErrNoPage):
		return http.StatusNotFound, "Not found"
	case errors.Is(err, store.ErrStale):
		return http.StatusConflict, "This has changed"
	case errors.Is(err, store.ErrLocked):
		return http.StatusServiceUnavailable, "The store is busy"
	case refused, v.Posted():
		return http.StatusUnprocessableEntity, "Nothing was changed"
	}
	return http.StatusInternalServerError, "That did not work"
}
