package txn

import (
	"errors"
	"fmt"
)

// Errors to look for with errors.Is. Refused input is config.Problems, and a refused caller *access.Denied.
var (
	ErrNotFound = errors.New("not found")
	ErrStale    = errors.New("stale")
)

// kindError is a message of one of the kinds above.
type kindError struct {
	kind    error
	message string
}

func (e *kindError) Error() string { return e.message }
func (e *kindError) Unwrap() error { return e.kind }

// NotFound gives an ErrNotFound with a message.
func NotFound(format string, args ...any) error {
	return &kindError{ErrNotFound, fmt.Sprintf(format, args...)}
}

// Stale gives an ErrStale with a message.
func Stale(format string, args ...any) error {
	return &kindError{ErrStale, fmt.Sprintf(format, args...)}
}

// Advised is a refusal with a next step that only a terminal offers. The dashboard shows the refusal alone.
type Advised struct {
	Refusal error
	advice  string
}

// Advise adds such a step to a refusal.
func Advise(refusal error, format string, args ...any) error {
	return &Advised{refusal, fmt.Sprintf(format, args...)}
}

func (e *Advised) Error() string { return e.Refusal.Error() + "; " + e.advice }
func (e *Advised) Unwrap() error { return e.Refusal }
