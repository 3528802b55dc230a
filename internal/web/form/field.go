package form

import (
	"slices"
	"strings"
)

// Control is the kind of input that shows a field.
type Control string

// The controls.
const (
	Input    Control = "input"
	Day      Control = "date"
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

// Field is one input.
type Field struct {
	// Name is the key in the posted form. Where the value has a TOML key it is that key, so a refusal finds its field.
	Name, Label, Hint, Placeholder string
	Control                        Control
	Choices                        []Choice
	// Value is what the input shows. A list has a line for each item.
	Value   string
	Problem string
	// When and OffWhen, as "name=value", show or disable the field while another field has that value.
	When, OffWhen string
	// Patterns is set on a field that describes secrets, and so may look like one.
	Patterns bool

	// Overridden says why the stored value is not the one in force.
	Overridden string

	Required, Disabled, Prose, Wide bool

	// stored is set once Value has been read from a posted form.
	stored *string
}

// Text edits one line.
func Text(name, label, value string) *Field {
	return &Field{Name: name, Label: label, Control: Input, Value: value}
}

// Date picks a day.
func Date(name, label string) *Field { return &Field{Name: name, Label: label, Control: Day} }

// Paragraph edits prose.
func Paragraph(name, label, value string) *Field {
	return &Field{Name: name, Label: label, Control: Area, Value: value, Prose: true, Wide: true}
}

// Lines edits a list, an item to a line.
func Lines(name, label string, items []string) *Field {
	return &Field{Name: name, Label: label, Control: Area, Value: strings.Join(items, "\n")}
}

// Select edits one of a few values. A stored value that is not on offer is added, so that saving keeps it.
func Select[T ~string](name, label string, value T, choices []Choice) *Field {
	field := &Field{Name: name, Label: label, Control: Menu, Value: string(value), Choices: choices}
	switch {
	case slices.ContainsFunc(choices, func(c Choice) bool { return c.Value == field.Value }):
	case field.Value != "":
		field.Choices = append(slices.Clone(choices), Choice{Value: field.Value, Label: field.Value})
	case len(choices) > 0:
		field.Value = choices[0].Value // as a browser shows it
	}
	return field
}

// Radio is a Select whose choices all stay in view, each with its hint.
func Radio[T ~string](name, label string, value T, choices ...Choice) *Field {
	field := Select(name, label, value, choices)
	field.Control, field.Wide = Cards, true
	return field
}

// Check edits a flag.
func Check(name, label string, on bool) *Field {
	field := &Field{Name: name, Label: label, Control: Checkbox, Wide: true}
	if on {
		field.Value = "on"
	}
	return field
}

// Several edits any number of a few values.
func Several(name, label string, ticked []string, choices []Choice) *Field {
	field := Lines(name, label, ticked)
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

// Disable shows the field as one that cannot be changed.
func (f *Field) Disable() { f.Disabled, f.OffWhen = true, "" }

// Holds reports whether a choice is the chosen one, or among them.
func (f *Field) Holds(value string) bool { return slices.Contains(strings.Split(f.Value, "\n"), value) }
