package process

import (
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// timeout runs a command, and signals it and all that it started if it takes too long.
type timeout struct {
	signal                          abi.Signal
	killAfter                       time.Duration
	keepStatus, foreground, verbose bool

	p        *command.Proc
	child    abi.PID
	deadline time.Time // zero for none
}

func (c *timeout) Declare(d *command.Decl) {
	c.signal = abi.SIGTERM
	d.Usage("[OPTION]... DURATION COMMAND [ARG]...", "Run COMMAND, and if it outlasts DURATION stop it and exit with 124.")
	d.FailureStatus(ownFailure)
	d.StopAtOperand()
	d.Flag("-s, --signal=SIGNAL", "send this, not TERM").Func(func(value string) error {
		var ok bool
		if c.signal, ok = abi.ParseSignal(value); !ok {
			return command.Usagef("%s: invalid signal", command.QuoteValue(value))
		}
		return nil
	})
	d.Flag("-k, --kill-after=DURATION", "send KILL if it still runs this much later").Func(func(value string) (err error) {
		c.killAfter, err = parseInterval(value)
		return err
	})
	d.Flag("--preserve-status", "exit with COMMAND's status even then").On(&c.keepStatus)
	d.Flag("--foreground", "signal COMMAND alone, not what it started").On(&c.foreground)
	d.Flag("-v, --verbose", "name each signal that is sent").On(&c.verbose)
	d.Note("A DURATION is spelled as for sleep, and 0 means no limit.")
}

// relayed are the signals that timeout passes on.
const relayed abi.SignalSet = 1<<abi.SIGHUP | 1<<abi.SIGINT | 1<<abi.SIGQUIT | 1<<abi.SIGTERM

func (c *timeout) Run(p *command.Proc) error {
	if len(p.Args) < 2 {
		return command.Usagef("")
	}
	limit, err := parseInterval(p.Args[0])
	if err != nil {
		return err
	}
	for sig := range abi.MaxSignal {
		if relayed.With(abi.SIGCHLD).Has(sig) {
			_ = p.HandleSignal(sig, abi.SignalCatch) // fails only for KILL and STOP
		}
	}
	c.p = p
	if c.child, err = p.Spawn(&abi.Command{Args: p.Args[1:], Env: p.Env, NewGroup: !c.foreground}); err != nil {
		return command.Exitf(command.SpawnStatus(err), "failed to run command %s: %v", command.QuoteValue(p.Args[1]), command.SpawnError(err))
	}
	c.setDeadline(limit)
	status, expired, err := c.wait()
	if p.Status = status.Code; expired && !c.keepStatus && status.Signal != abi.SIGKILL {
		p.Status = abi.ExitTimeout
	}
	return err
}

func (c *timeout) setDeadline(after time.Duration) {
	if c.deadline = (time.Time{}); after > 0 {
		c.deadline = time.Now().Add(after)
	}
}

func (c *timeout) wait() (status abi.Status, expired bool, err error) {
	for {
		caught := c.p.TakeSignals()
		if pid, status, err := c.p.Wait(c.child, abi.WaitNoHang); pid != 0 || err != nil {
			return status, expired, err
		}
		for sig := range abi.MaxSignal {
			if (caught & relayed).Has(sig) {
				c.send(sig)
			}
		}
		left := forever
		if !c.deadline.IsZero() {
			left = time.Until(c.deadline)
		}
		if c.p.Sleep(left) == nil { // no signal, not even the child's end, cut it short
			expired, c.deadline = true, time.Time{}
			c.send(c.signal)
		}
	}
}

func (c *timeout) send(sig abi.Signal) {
	if c.verbose {
		c.p.Warnf("sending signal %v to command %s", sig, command.QuoteValue(c.p.Args[1]))
	}
	if c.killAfter > 0 {
		c.setDeadline(c.killAfter)
		c.signal, c.killAfter = abi.SIGKILL, 0
	}
	if c.foreground || c.p.Kill(-c.child, sig) != nil {
		_ = c.p.Kill(c.child, sig) // it may just have ended
	}
}
