// Package query runs jq programs on gojq, with the order of keys, the number format and the
// messages of jq 1.6.
//
// gojq parses a program and runs it. In between, the program is rewritten so that whatever makes an
// object, walks over one or prints a value goes through the functions here, which keep a [value.Order].
package query

import (
	"errors"
	"io"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/itchyny/gojq"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Inputs is where a program's inputs come from.
type Inputs interface {
	// Next returns the next input, or io.EOF.
	Next() (value.Value, error)
	// Position returns the file, which is empty before any is opened, and how many lines have been read.
	Position() (name string, lines int)
}

// Environment is what a program can reach.
type Environment struct {
	Order  *value.Order
	Inputs Inputs
	// Variables are named without their dollar signs.
	Variables value.Object
	Stderr    func(text string)
	Zone      func() *time.Location
	// Forgiving follows the Go yq: what cannot be indexed or iterated over gives nothing, and
	// keys does not sort.
	Forgiving bool
}

// Program is a compiled program.
type Program struct {
	code      *gojq.Code
	variables value.Array
	order     *value.Order
}

// Compile reads a program. A fault in it is a [*CompileError].
func Compile(source string, env Environment) (*Program, error) {
	parsed, err := gojq.Parse(source)
	if err != nil {
		return nil, syntaxError(source, err)
	}
	if len(parsed.Imports) > 0 {
		return nil, command.Unsupported("importing a module", "put its definitions at the start of the program")
	}
	r := rewriter{machine: &machine{Environment: env}, linked: map[signature]bool{}}
	main := r.query(parsed)
	p := &Program{order: env.Order}
	names := slices.Collect(maps.Keys(env.Variables))
	for i, name := range names {
		p.variables, names[i] = append(p.variables, env.Variables[name]), "$"+name
	}
	p.code, err = gojq.Compile(&gojq.Query{FuncDefs: r.prelude, Term: group(main).Term},
		append(r.natives, gojq.WithVariables(names), gojq.WithInputIter(inputIter{env.Inputs}))...)
	if err != nil {
		return nil, undefinedError(source, err)
	}
	return p, nil
}

type inputIter struct{ Inputs }

func (in inputIter) Next() (value.Value, bool) {
	v, err := in.Inputs.Next()
	if err != nil {
		return err, err != io.EOF
	}
	return v, true
}

// Halt is the error of a program that called halt or halt_error.
type Halt struct {
	Status  int
	Message string
}

func (h *Halt) Error() string { return h.Message }

// Raised is the error of a program that failed with something other than a string.
type Raised struct{ JSON string }

func (r *Raised) Error() string { return r.JSON }

// Run yields the results for one input. An error is the last thing that it yields.
func (p *Program) Run(input value.Value) iter.Seq2[value.Value, error] {
	return func(yield func(value.Value, error) bool) {
		for results := p.code.Run(input, p.variables...); ; {
			v, ok := results.Next()
			if err, failed := v.(error); failed {
				yield(nil, p.explain(err))
				return
			}
			if !ok || !yield(v, nil) {
				return
			}
		}
	}
}

func (p *Program) explain(err error) error {
	raised, ok := errors.AsType[gojq.ValueError](err)
	if !ok {
		return err
	}
	text, isString := raised.Value().(string)
	halt, halted := errors.AsType[*gojq.HaltError](err)
	switch {
	case halted && (isString || raised.Value() == nil):
		return &Halt{halt.ExitCode(), text}
	case halted:
		return &Halt{halt.ExitCode(), p.order.JSON(raised.Value()) + "\n"}
	case isString:
		return errors.New(text)
	}
	return &Raised{p.order.JSON(raised.Value())}
}
