package text

import (
	"errors"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// tee copies its input to files and to standard output.
type tee struct {
	append, ignoreInterrupts bool
	// Once survivePipe is set, a closed pipe is an error like any other, unless quietPipe is too.
	survivePipe, quietPipe, stopAtError bool
}

type teeOutput struct {
	name string
	fd   abi.FD
}

func (c *tee) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Copy standard input to each FILE and to standard output.")
	d.Flag("-a, --append", "add to the files instead of replacing them").On(&c.append)
	d.Flag("-i, --ignore-interrupts", "ignore SIGINT").On(&c.ignoreInterrupts)
	d.Flag("-p, --output-error[=MODE]", "when a write fails: warn, warn-nopipe (the default), exit or exit-nopipe").
		Func(c.setMode)
}

func (c *tee) setMode(mode string) error {
	if mode == "" {
		mode = "warn-nopipe"
	}
	i, err := command.Choose("--output-error", mode, "warn", "warn-nopipe", "exit", "exit-nopipe")
	c.survivePipe, c.quietPipe, c.stopAtError = true, i%2 == 1, i >= 2
	return err
}

func (c *tee) Run(p *command.Proc) error {
	if c.ignoreInterrupts {
		if err := p.HandleSignal(abi.SIGINT, abi.SignalIgnore); err != nil {
			return err
		}
	}
	flags := abi.OpenReplace
	if c.append {
		flags = abi.OpenWrite | abi.OpenCreate | abi.OpenAppend
	}
	outputs := []teeOutput{{"standard output", abi.Stdout}}
	for _, name := range p.Args {
		if fd, err := p.Open(name, flags, 0o666); err != nil {
			c.report(p, name, err)
		} else {
			outputs = append(outputs, teeOutput{name, fd})
		}
	}
	in := p.Stdin()
	for len(outputs) > 0 {
		chunk := in.Chunk()
		if len(chunk) == 0 {
			break
		}
		outputs = slices.DeleteFunc(outputs, func(out teeOutput) bool {
			_, err := p.Write(out.fd, chunk)
			c.report(p, out.name, err)
			return err != nil
		})
	}
	for _, out := range outputs {
		c.report(p, out.name, p.Close(out.fd))
	}
	if in.Err() != nil {
		return errors.New("read error: " + in.Err().Error())
	}
	return nil
}

// report deals with an output's error, if there is one.
func (c *tee) report(p *command.Proc, name string, err error) {
	switch {
	case err == nil, err == abi.EPIPE && c.quietPipe:
	case err == abi.EPIPE && !c.survivePipe:
		p.Abort(abi.ExitBrokenPipe)
	default:
		if p.Errorf("%s: %v", command.QuoteIfNeeded(name), err); c.stopAtError {
			p.Abort(p.Status)
		}
	}
}
