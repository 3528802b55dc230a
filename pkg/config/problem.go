// Package config reads, checks, compares and writes relaybay.toml and policy.toml.
// Files, command-line flags, proposals and forms all pass through the same checks.
package config

import (
	"errors"
	"fmt"
	"strings"

	"relaybay/pkg/config/binding"
)

// Problem is one fault in a project or policy. It never holds a value that might be a secret.
type Problem struct {
	// Field is a path such as environment[2].database[0].host.
	Field   string `json:"field"`
	Message string `json:"message"`
	// Secret is set when the field was refused for holding a secret, so that a form can leave it blank.
	Secret bool   `json:"secret,omitempty"`
	File   string `json:"file,omitempty"`
	Line   int    `json:"line,omitempty"`
}

func (p Problem) String() string {
	var parts []string
	switch {
	case p.Line > 0:
		parts = append(parts, fmt.Sprintf("%s:%d", p.File, p.Line))
	case p.File != "":
		parts = append(parts, p.File)
	}
	if p.Field != "" {
		parts = append(parts, p.Field)
	}
	return strings.Join(append(parts, p.Message), ": ")
}

// Problems is the error for input that was refused.
type Problems []Problem

const problemsShown = 20

func (ps Problems) Error() string {
	var lines []string
	for _, p := range ps[:min(len(ps), problemsShown)] {
		lines = append(lines, p.String())
	}
	if more := len(ps) - problemsShown; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// ErrorText gives an error's message for showing. Problems repeat no value, but a library's error may repeat what was typed.
func ErrorText(err error) string {
	scanner := builtInScanner()
	if _, clean := errors.AsType[Problems](err); clean || scanner.Check("", err.Error()) == nil {
		return err.Error()
	}
	return scanner.Mask(err.Error())
}

// Within makes the fields under a path relative to it, and leaves the others as they are.
func (ps Problems) Within(path string) Problems {
	relative := make(Problems, len(ps))
	for i, p := range ps {
		p.Field = strings.TrimPrefix(p.Field, path+".")
		relative[i] = p
	}
	return relative
}

func (ps *Problems) add(field, format string, args ...any) {
	*ps = append(*ps, Problem{Field: field, Message: fmt.Sprintf(format, args...)})
}

func (ps Problems) err() error {
	if len(ps) == 0 {
		return nil
	}
	return ps
}

func join(path, key string) string { return binding.Join(path, key) }

func item(path string, index int) string { return binding.Item(path, index) }
