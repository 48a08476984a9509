package layout

import (
	"errors"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// orderCheck is how comm and join treat input that is out of order. Unless told otherwise, they
// mind only once some line has found no partner.
type orderCheck struct {
	always, never bool
	unpaired      bool
	reported      [2]bool
}

func (o *orderCheck) declare(d *command.Decl) {
	d.Flag("--check-order", "stop at any line that is out of order").On(&o.always).Off(&o.never)
	d.Flag("--nocheck-order", "never check the order").On(&o.never).Off(&o.always)
}

func (o *orderCheck) applies(file int) bool {
	return !o.never && (o.always || o.unpaired) && !o.reported[file]
}

func (o *orderCheck) report(p *command.Proc, file int, message string) {
	if p.Warn(message); o.always {
		p.Abort(1)
	}
	o.reported[file] = true
}

func (o *orderCheck) verdict() error {
	if o.reported[0] || o.reported[1] {
		return errors.New("input is not in sorted order")
	}
	return nil
}

// openPair opens the two operands of comm or join.
func openPair(p *command.Proc, quoteExtra func(string) string) (inputs [2]*command.Reader, err error) {
	switch {
	case len(p.Args) == 0:
		return inputs, command.Usagef("missing operand")
	case len(p.Args) == 1:
		return inputs, command.Usagef("missing operand after %s", command.QuoteValue(p.Args[0]))
	case len(p.Args) > 2:
		return inputs, command.Usagef("extra operand %s", quoteExtra(p.Args[2]))
	}
	for i, name := range p.Args {
		if inputs[i], err = p.OpenInput(name); err != nil {
			return inputs, command.FileError(name, err)
		}
	}
	return inputs, nil
}

// setOnce stores the value of an option that may repeat only with the same value.
func setOnce(value *string, given *bool, conflict string) func(string) error {
	return func(text string) error {
		if *given && *value != text {
			return errors.New(conflict)
		}
		*value, *given = text, true
		return nil
	}
}
