package txn

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"relaybay/pkg/config"
)

// Options are the conditions of a change.
type Options struct {
	// IfVersion refuses the change with ErrStale unless what is edited still has this Version. Zero accepts any.
	IfVersion int64
	Confirm   Confirm
	// DryRun checks the change and gives its difference, and stores nothing.
	DryRun bool
	// Move lets Apply tie a registered slug to another repository.
	Move bool
}

// Fresh refuses a change to what has come to have another version than IfVersion.
func (o Options) Fresh(name string, version int64) error {
	if o.IfVersion != 0 && o.IfVersion != version {
		return Stale("%s has changed since you loaded it, so nothing was saved; load it again", name)
	}
	return nil
}

// Pin gives the options for saving an edit of what was read at a version.
func (o Options) Pin(name string, version int64) (Options, error) {
	err := o.Fresh(name, version)
	o.IfVersion = version
	return o, err
}

// Confirm is a person's consent to loosening live. The zero value consents to nothing.
type Confirm string

// ConfirmAll consents to whatever a change loosens, as --yes does.
const ConfirmAll Confirm = "all"

// ConfirmOnly consents to exactly the loosenings that a person was shown.
func ConfirmOnly(loosens []string) Confirm {
	return Confirm(fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(slices.Sorted(slices.Values(loosens)), "\n")))))
}

// Check refuses a difference that loosens what was not consented to.
func (c Confirm) Check(difference config.Difference) error {
	if len(difference.Loosens) == 0 || c == ConfirmAll || c == ConfirmOnly(difference.Loosens) {
		return nil
	}
	return &LoosensError{difference}
}

// LoosensError refuses a change that loosens live until it is repeated with a Confirm.
type LoosensError struct{ config.Difference }

func (e *LoosensError) Error() string {
	return "this loosens live and needs a confirmation: " + strings.Join(e.Loosens, "; ")
}
