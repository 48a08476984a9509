// Package syntax parses awk programs, in gawk's dialect, and words their faults as gawk does.
package syntax

import "strconv"

// Source is a piece of a program.
type Source struct {
	Name string // of a file, or CommandLine
	Text string
}

// CommandLine is the name of a source that is an argument.
const CommandLine = "cmd. line"

// Pos is a line of one of a program's sources. The zero Pos is nowhere.
type Pos struct{ source, line int32 }

// Prefix returns what stands before a message about pos.
func (pos Pos) Prefix(sources []Source) string {
	if pos.line == 0 {
		return ""
	}
	return sources[pos.source].Name + ":" + strconv.Itoa(int(pos.line)) + ": "
}

// Program is a parsed program.
type Program struct {
	Begin, BeginFile, EndFile, End []Stmt
	Rules                          []Rule
	Functions                      map[string]*Function
	// ReadsInput says that there is more than BEGIN rules and functions.
	ReadsInput bool
}

// Rule is a pattern with its action.
type Rule struct {
	Pattern Expr // nil for every record
	Until   Expr // the second pattern of a range
	Action  Stmt
}

// Function is a function that the program defines.
type Function struct {
	Name   string
	Params []string
	Body   Stmt
}

// Expr is an expression.
type Expr interface{ expr() }

type isExpr struct{}

func (isExpr) expr() {}

// The expressions.
type (
	// Number is a numeric constant.
	Number struct {
		isExpr
		Value float64
	}
	// String is a string constant, with its escapes expanded.
	String struct {
		isExpr
		Value string
	}
	// Regex is /Source/, or if Typed @/Source/.
	Regex struct {
		isExpr
		Pos    Pos
		Source string
		Typed  bool
	}
	// Var is a variable.
	Var struct {
		isExpr
		Pos   Pos
		Name  string
		Param int // its place among the function's parameters, or Global
	}
	// Element is Array[Subscripts]. Array is a *Var or an *Element.
	Element struct {
		isExpr
		Pos        Pos
		Array      Expr
		Subscripts []Expr
	}
	// In is (Subscripts) in Array.
	In struct {
		isExpr
		Array      Expr
		Subscripts []Expr
	}
	// Field is $Index.
	Field struct {
		isExpr
		Pos   Pos
		Index Expr
	}
	// Unary is Op X, where Op is Not, Plus or Minus.
	Unary struct {
		isExpr
		Op Token
		X  Expr
	}
	// Binary is X Op Y.
	Binary struct {
		isExpr
		Pos  Pos
		Op   Token
		X, Y Expr
	}
	// Concat joins two or more strings.
	Concat struct {
		isExpr
		Parts []Expr
	}
	// Conditional is If ? Then : Else.
	Conditional struct {
		isExpr
		If, Then, Else Expr
	}
	// Assignment is Target = Value, or with an arithmetic Op, Target Op= Value.
	Assignment struct {
		isExpr
		Pos           Pos
		Op            Token
		Target, Value Expr
	}
	// Step is ++ or --, before its Target or after.
	Step struct {
		isExpr
		Target Expr
		By     float64
		After  bool
	}
	// Call calls a function of the program: Name, or the one that the variable Indirect names.
	Call struct {
		isExpr
		Pos      Pos
		Name     string
		Indirect *Var
		Args     []Expr
	}
	// Builtin calls a function of the language, with a number of arguments that it accepts.
	Builtin struct {
		isExpr
		Pos  Pos
		Name string
		Args []Expr
	}
	// Getline reads into Target, or $0 if that is nil.
	Getline struct {
		isExpr
		Pos    Pos
		Target Expr
		From   Redirect
	}
	// list is the parenthesized arguments of print. It does not leave the parser.
	list struct {
		isExpr
		items []Expr
	}
)

// Global is the Param of a variable that is not a parameter.
const Global = -1

// Redirect names a file or a command. Name is nil where there is no redirection.
type Redirect struct {
	Op   Token // Less, Greater, Append, Pipe or TwoWay
	Name Expr
}

// Stmt is a statement.
type Stmt interface{ stmt() }

type isStmt struct{}

func (isStmt) stmt() {}

// The statements.
type (
	// Block is a list of statements, which may be empty.
	Block struct {
		isStmt
		Body []Stmt
	}
	// Effect evaluates X and drops its value.
	Effect struct {
		isStmt
		X Expr
	}
	// Print is print, or if Formatted printf.
	Print struct {
		isStmt
		Pos       Pos
		Formatted bool
		Args      []Expr
		To        Redirect
	}
	// If has a nil Else if there is none.
	If struct {
		isStmt
		Cond       Expr
		Then, Else Stmt
	}
	// Loop is while, for, or with BodyFirst do. All but Body may be nil.
	Loop struct {
		isStmt
		Init, Post, Body Stmt
		Cond             Expr
		BodyFirst        bool
	}
	// ForIn is for (Key in Array).
	ForIn struct {
		isStmt
		Key   *Var
		Array Expr
		Body  Stmt
	}
	// Switch runs its cases from the first that matches.
	Switch struct {
		isStmt
		Subject Expr
		Cases   []Case
	}
	// Jump is break, continue, next, nextfile, exit or return. Value may be nil.
	Jump struct {
		isStmt
		Pos   Pos
		Kind  Token
		Value Expr
	}
	// Delete removes an element, or without Subscripts all of them.
	Delete struct {
		isStmt
		Array      Expr
		Subscripts []Expr
	}
)

// Case is a part of a Switch. Its Label is a constant, or nil for the default.
type Case struct {
	Label Expr
	Body  Stmt
}
