package api

import (
	"errors"
	"net/http"

	"relaybay/pkg/access"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// Errors to look for with errors.Is, beside the store's own.
var (
	// ErrUnreachable says that no answer came, or that the server could not use its database. Trying again may help.
	ErrUnreachable = errors.New("the team server cannot be reached")
	// ErrVersion says that the server and the machine are too many releases apart.
	ErrVersion  = errors.New("another version of the protocol")
	ErrTooLarge = errors.New("too large")
	ErrTooOften = errors.New("too many attempts")
)

// Refusal is an error as it crosses the network. To errors.Is and errors.As it is the error that the server had.
type Refusal struct {
	Kind    string `json:"kind,omitempty"`
	Message string `json:"error"`

	Problems config.Problems      `json:"problems,omitempty"`
	Denied   *access.Denied       `json:"denied,omitempty"`
	Loosens  *store.LoosensError  `json:"loosens,omitempty"`
	Takeover *store.TakeoverError `json:"takeover,omitempty"`
}

var kinds = []struct {
	name   string
	err    error
	status int
}{
	{"revoked", store.ErrRevoked, http.StatusUnauthorized},
	{"bad token", store.ErrBadToken, http.StatusUnauthorized},
	{"needs a person", access.NeedsPerson{}, http.StatusForbidden},
	{"not found", store.ErrNotFound, http.StatusNotFound},
	{"stale", store.ErrStale, http.StatusConflict},
	{"too large", ErrTooLarge, http.StatusRequestEntityTooLarge},
	{"version", ErrVersion, http.StatusUpgradeRequired},
	{"too often", ErrTooOften, http.StatusTooManyRequests},
	{"locked", store.ErrLocked, http.StatusServiceUnavailable},
	{"unavailable", ErrUnreachable, http.StatusServiceUnavailable},
}

// Refuse gives a refusal of one of the kinds that errors.Is finds, with a message of its own.
func Refuse(kind error, message string) error {
	refusal, _ := RefusalOf(kind)
	refusal.Message = message
	return refusal
}

// RefusalOf gives an error's form on the network, and its HTTP status.
func RefusalOf(err error) (*Refusal, int) {
	r := &Refusal{Message: config.ErrorText(err)}
	r.Problems, _ = errors.AsType[config.Problems](err)
	r.Denied, _ = errors.AsType[*access.Denied](err)
	r.Loosens, _ = errors.AsType[*store.LoosensError](err)
	r.Takeover, _ = errors.AsType[*store.TakeoverError](err)
	for _, kind := range kinds {
		if errors.Is(err, kind.err) {
			r.Kind = kind.name
			return r, kind.status
		}
	}
	if r.Denied != nil {
		return r, http.StatusForbidden
	}
	return r, http.StatusUnprocessableEntity
}

func (r *Refusal) Error() string { return r.Message }

func (r *Refusal) Unwrap() error {
	for _, kind := range kinds {
		if kind.name == r.Kind {
			return kind.err
		}
	}
	switch {
	case r.Problems != nil:
		return r.Problems
	case r.Denied != nil:
		return r.Denied
	case r.Loosens != nil:
		return r.Loosens
	case r.Takeover != nil:
		return r.Takeover
	}
	return nil
}
