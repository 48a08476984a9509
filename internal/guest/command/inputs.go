package command

import (
	"fmt"
	"iter"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Stdin returns the one Reader of standard input.
func (p *Proc) Stdin() *Reader {
	if p.stdin == nil {
		p.stdin = p.NewReader(abi.Stdin, "-")
	}
	return p.stdin
}

// OpenInput opens an operand, where "-" is standard input.
func (p *Proc) OpenInput(name string) (*Reader, error) {
	if name == "-" {
		return p.Stdin(), nil
	}
	return p.OpenReader(name)
}

// Inputs is InputsFrom for the operands.
func (p *Proc) Inputs() iter.Seq[*Reader] { return p.InputsFrom(p.Args) }

// InputsFrom yields each named input, or standard input if there is none, and closes it afterwards.
// It reports one that cannot be opened or read, sets Status, and goes on to the next.
func (p *Proc) InputsFrom(names []string) iter.Seq[*Reader] {
	if len(names) == 0 {
		names = []string{"-"}
	}
	return func(yield func(*Reader) bool) {
		for _, name := range names {
			in, err := p.OpenInput(name)
			if err != nil {
				p.inputFailed(p.decl.openFailure, name, err)
				continue
			}
			more := yield(in)
			if in.err != nil {
				p.inputFailed(p.decl.readFailure, name, in.err)
			}
			in.Close()
			if !more {
				return
			}
		}
	}
}

func (p *Proc) inputFailed(format, name string, err error) {
	subject := QuoteIfNeeded(name)
	if format != "" {
		subject = fmt.Sprintf(format, Quote(name))
	}
	p.Errorf("%s: %v", subject, err)
}
