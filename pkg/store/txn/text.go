package txn

import (
	"errors"
	"strings"

	"relaybay/pkg/config"
	"relaybay/pkg/secrets"
)

// Scanner has the secret detectors in force in a workspace, or in the tenant for "".
func (t *Tx) Scanner(workspace string) (*secrets.Scanner, error) {
	layers, err := t.Layers(workspace)
	if err != nil {
		return nil, err
	}
	return secrets.Load(layers.Secrets()), nil
}

// CheckText refuses text that is empty, too long or holds a secret.
func (t *Tx) CheckText(field, text string, limit int, workspace string) error {
	scanner, err := t.Scanner(workspace)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(text) == "":
		return Refuse(field, "is empty")
	case len(text) > limit:
		return Refuse(field, "is longer than %d bytes; put it in a file, and name the file instead", limit)
	}
	if refusal, found := errors.AsType[*secrets.Refusal](scanner.Check(field, text)); found {
		return config.Problems{{Field: field, Secret: true,
			Message: "looks like a secret (" + refusal.Detector + "), and relaybay stores none; say where it lives instead"}}
	}
	return nil
}

// Cut shortens text to about a number of bytes.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return strings.ToValidUTF8(text, "")
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
