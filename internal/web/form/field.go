package form

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Control is the kind of input that shows a field.
type Control string

// The controls.
const (
	Input    Control = "input"
	Area     Control = "area"
	Menu     Control = "menu"
	Cards    Control = "cards"
	Checkbox Control = "checkbox"
	Ticks    Control = "ticks"
)

// Choice is one option of a menu, a set of cards or a set of ticks.
type Choice struct {
	Value, Label, Hint string
}

// Field is one input, tied to the variable that it edits.
type Field struct {
	// Name is the key in the posted form. Where the value has a TOML key it is that key, so a refusal finds its field.
	Name, Label, Hint, Placeholder string
	Control                        Control
	Choices                        []Choice
	// Value is what the input shows; ticks have a line for each one ticked.
	Value   string
	Problem string

	// When, as "name=value", shows the field only while another field has that value.
	When string

	Required, Disabled, Prose, Wide bool

	store func(string) error
}

// Text edits one line.
func Text[T ~string](name, label string, into *T) *Field {
	return &Field{Name: name, Label: label, Control: Input, Value: string(*into), store: func(text string) error {
		*into = T(text)
		return nil
	}}
}

// Paragraph edits prose.
func Paragraph(name, label string, into *string) *Field {
	field := Text(name, label, into)
	field.Control, field.Prose, field.Wide = Area, true, true
	return field
}

// Lines edits a list, an item to a line.
func Lines(name, label string, into *[]string) *Field {
	return &Field{Name: name, Label: label, Control: Area, Value: strings.Join(*into, "\n"), store: func(text string) error {
		*into = nil
		for line := range strings.Lines(text) {
			if line = strings.TrimSpace(line); line != "" {
				*into = append(*into, line)
			}
		}
		return nil
	}}
}

// Number edits a whole number, where blank is zero.
func Number[T int | int64](name, label string, into *T) *Field {
	field := &Field{Name: name, Label: label, Control: Input, store: func(text string) error {
		number, err := strconv.ParseInt(text, 10, 64)
		if *into = T(number); err != nil && text != "" {
			return errors.New("write a whole number, or leave it blank")
		}
		return nil
	}}
	if *into != 0 {
		field.Value = strconv.FormatInt(int64(*into), 10)
	}
	return field
}

// Select edits one of a few values. A stored value that is not on offer is added, so that saving keeps it.
func Select[T ~string](name, label string, into *T, choices []Choice) *Field {
	field := Text(name, label, into)
	field.Control, field.Choices = Menu, choices
	if field.Value != "" && !slices.ContainsFunc(choices, func(c Choice) bool { return c.Value == field.Value }) {
		field.Choices = append(slices.Clone(choices), Choice{Value: field.Value, Label: field.Value})
	}
	return field
}

// Radio is a Select whose choices all stay in view, each with its hint.
func Radio[T ~string](name, label string, into *T, choices []Choice) *Field {
	field := Select(name, label, into, choices)
	field.Control, field.Wide = Cards, true
	return field
}

// Check edits a flag.
func Check(name, label string, into *bool) *Field {
	field := &Field{Name: name, Label: label, Control: Checkbox, Wide: true, store: func(text string) error {
		*into = text != ""
		return nil
	}}
	if *into {
		field.Value = "on"
	}
	return field
}

// Several edits any number of a few values.
func Several(name, label string, into *[]string, choices []Choice) *Field {
	field := Lines(name, label, into)
	field.Control, field.Choices, field.Wide = Ticks, choices, true
	return field
}

// Choices offers each value under its own name, after a blank choice with the given label unless that is empty.
func Choices[T ~string](blank string, values ...T) []Choice {
	var choices []Choice
	if blank != "" {
		choices = append(choices, Choice{Label: blank})
	}
	for _, value := range values {
		choices = append(choices, Choice{Value: string(value), Label: string(value)})
	}
	return choices
}

// Help sets the line under the field.
func (f *Field) Help(hint string) *Field { f.Hint = hint; return f }

// Like sets an example, shown while the field is empty.
func (f *Field) Like(example string) *Field { f.Placeholder = example; return f }

// Needed has the browser ask for the field before it posts.
func (f *Field) Needed() *Field { f.Required = true; return f }

// Full gives the field a row of its own.
func (f *Field) Full() *Field { f.Wide = true; return f }

// Holds reports whether a choice is the chosen one, or among them.
func (f *Field) Holds(value string) bool { return slices.Contains(strings.Split(f.Value, "\n"), value) }
