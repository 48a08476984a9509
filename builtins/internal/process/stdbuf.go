package process

import "github.com/nacre-sh/nacre/internal/guest/command"

// stdbuf runs a command, whose buffers it cannot reach.
type stdbuf struct{ hasMode bool }

func (c *stdbuf) Declare(d *command.Decl) {
	d.Usage("OPTION... COMMAND [ARG]...", "Run COMMAND.")
	d.FailureStatus(ownFailure)
	d.StopAtOperand()
	d.Flag("-i, --input=MODE", "the buffering asked of standard input").On(&c.hasMode)
	d.Flag("-o, --output=MODE", "the same for standard output").On(&c.hasMode)
	d.Flag("-e, --error=MODE", "the same for standard error").On(&c.hasMode)
	d.Note("MODE has no effect: COMMAND buffers as it would without stdbuf.")
}

func (c *stdbuf) Run(p *command.Proc) error {
	switch {
	case len(p.Args) == 0:
		return command.Usagef("missing operand")
	case !c.hasMode:
		return command.Usagef("you must specify a buffering mode option")
	}
	return become(p, "failed to run command ", command.QuoteValue)
}
