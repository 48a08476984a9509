package process

import (
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// setsid runs a command in a new process group.
type setsid struct{ fork, wait bool }

func (c *setsid) Declare(d *command.Decl) {
	d.Usage("[OPTION]... COMMAND [ARG]...", "Run COMMAND in a process group of its own.")
	d.StopAtOperand()
	d.Flag("-f, --fork", "run it as a new process, and return at once").On(&c.fork)
	d.Flag("-w, --wait", "wait for it all the same").On(&c.wait)
	d.Flag("-c, --ctty", "").Unsupported("there is no terminal, so leave it out")
	d.Note(detachNote)
}

func (c *setsid) Run(p *command.Proc) (err error) {
	if len(p.Args) == 0 {
		return command.Usagef("no command specified")
	}
	if err := p.Detach(p.PID); err != nil {
		return err
	}
	cmd := &abi.Command{Args: p.Args, Env: p.Env, NewGroup: true}
	if c.fork && !c.wait {
		_, err = p.Spawn(cmd)
	} else {
		err = p.Exec(cmd)
	}
	if err != nil {
		return command.Exitf(command.SpawnStatus(err), "failed to execute %s: %v", p.Args[0], command.SpawnError(err))
	}
	return nil
}
