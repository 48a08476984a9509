package process

import (
	"errors"
	"slices"
	"strconv"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// nice runs a command. The kernel has no priorities.
type nice struct {
	adjustment int
	adjusts    bool
}

func (c *nice) Declare(d *command.Decl) {
	d.Usage("[OPTION] [COMMAND [ARG]...]", "Run COMMAND, or without one print the niceness.")
	d.FailureStatus(ownFailure)
	d.StopAtOperand()
	d.Rewrite(func(args []string) []string { // the old spellings: -5, --5 and -+5
		if len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
			if _, err := strconv.Atoi(args[0][1:]); err == nil {
				return slices.Concat([]string{"-n", args[0][1:]}, args[1:])
			}
		}
		return args
	})
	d.Flag("-n, --adjustment=N", "the niceness to add").On(&c.adjusts).Func(func(value string) (err error) {
		if c.adjustment, err = strconv.Atoi(value); err != nil {
			return errors.New("invalid adjustment " + command.QuoteValue(value))
		}
		return nil
	})
	d.Note("All processes have one priority, so the niceness stays 0.")
}

func (c *nice) Run(p *command.Proc) error {
	switch {
	case len(p.Args) == 0 && c.adjusts:
		return command.Usagef("a command must be given with an adjustment")
	case len(p.Args) == 0:
		p.Out.WriteString("0\n")
		return nil
	case c.adjustment < 0:
		p.Warn("cannot set niceness: " + abi.EACCES.Error())
	}
	return become(p, "", command.QuoteValue)
}
