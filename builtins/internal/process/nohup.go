package process

import (
	"cmp"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const detachNote = "COMMAND still ends at the run's deadline, unless it is a host program whose rule lets it detach."

// nohup runs a command that ignores SIGHUP.
type nohup struct{}

func (nohup) Declare(d *command.Decl) {
	d.Usage("COMMAND [ARG]...", "Run COMMAND with the signal HUP ignored.")
	d.FailureStatus(ownFailure)
	d.StopAtOperand()
	d.Note("No stream is a terminal, so none is redirected. " + detachNote)
}

func (nohup) Run(p *command.Proc) error {
	if len(p.Args) == 0 {
		return command.Usagef("missing operand")
	}
	if err := cmp.Or(p.HandleSignal(abi.SIGHUP, abi.SignalIgnore), p.Detach(p.PID)); err != nil {
		return err
	}
	return become(p, "failed to run command ", command.Quote)
}
