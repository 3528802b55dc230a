// Package syntax parses PowerShell. It splits commands into words as pwsh does, which a test checks against pwsh itself.
package syntax

// Node is a statement or an expression: a pointer to one of the types of this file, or nil where one is left out.
type Node any

// Block is a list of statements: a script, a function's body or a { script block }.
type Block struct {
	Parameters []Parameter
	Statements []Statement
	// Source is the text between the braces.
	Source string
}

// Statement is a node of a block, with its text.
type Statement struct {
	Node
	Source string
}

// Parameter is one that a block declares.
type Parameter struct {
	Name     string
	Default  Node
	IsSwitch bool
}

// The statements.
type (
	// Pipeline passes the output of each stage to the next.
	Pipeline struct{ Stages []Stage }
	// Chain is pipelines joined by && or ||.
	Chain struct{ Pipelines []Node }
	// Assignment has the operator "=", "+=" or the like.
	Assignment struct {
		Target, Value Node
		Operator      string
	}
	// If has an `else` as a last clause with no condition.
	If struct{ Clauses []Clause }
	// Switch has its `default` as a clause with no condition.
	Switch struct {
		Value   Node
		Clauses []Clause
		// IsExact says that the conditions are neither wildcards nor regular expressions.
		IsExact bool
	}
	// ForEach is `foreach ($Variable in In)`.
	ForEach struct {
		Variable string
		In       Node
		Body     *Block
	}
	// Loop is `for`, `while` or `do`. Head holds what stands in its parentheses.
	Loop struct {
		Head []Node
		Body *Block
	}
	// Try also stands for `trap`, which has no Body.
	Try struct {
		Body, Finally *Block
		Catches       []*Block
	}
	// Function is a function or a filter.
	Function struct {
		Name string
		Body *Block
	}
	// Jump is return, exit, throw, break or continue.
	Jump struct {
		Keyword string
		Value   Node
	}
)

// Clause is a condition and what it guards.
type Clause struct {
	Condition Node
	Body      *Block
}

// Stage is a Command or an expression in a pipeline.
type Stage struct {
	Node
	Redirections []Redirection
}

// Redirection sends a stream to a file. Merging two streams, as 2>&1 does, is none.
type Redirection struct {
	File Node
	// OfOutput says that it takes the stage's output, and not only its errors or warnings.
	OfOutput, Appends bool
}

// Command is a cmdlet, function, script or program with its arguments. The first word is its name.
type Command struct {
	Words []Word
	// IsDotted says that it runs in the caller's scope.
	IsDotted bool
}

// Word is an argument: a value, a -Name, or -Name:value.
type Word struct {
	Name   string
	Value  Node
	Source string
}

// The expressions.
type (
	// Text is a string, a bare word or a number.
	Text struct{ Value string }
	// Interpolated is a string with variables or code in it.
	Interpolated struct{ Parts []Node }
	// Verbatim is what follows --%.
	Verbatim struct{ Text string }
	// Variable has its drive or scope in its name, as in env:PATH. @name is splatted.
	Variable struct {
		Name       string
		IsSplatted bool
	}
	// Group is ( ), $( ) or @( ).
	Group struct{ Body *Block }
	// List is values parted by commas.
	List struct{ Items []Node }
	// Table is @{ }.
	Table struct{ Keys, Values []Node }
	// Cast is [Type] before a value, or alone.
	Cast struct {
		Type  string
		Value Node
	}
	// Member is a property, or a method with its arguments.
	Member struct {
		Of, Name  Node
		Arguments []Node
		IsCall    bool
	}
	// Index is Of[At].
	Index struct{ Of, At Node }
	// Operation has its operator in lower case. A unary one has no Left.
	Operation struct {
		Operator    string
		Left, Right Node
	}
	// Choice is Condition ? Then : Else.
	Choice struct{ Condition, Then, Else Node }
)
