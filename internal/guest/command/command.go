// Package command is the framework of the utilities. A command declares its flags once, and the
// framework parses them as GNU getopt does, prints --help, buffers output, words errors and ends
// the process on a closed pipe.
package command

import (
	"errors"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Command is a utility. Each run gets a fresh value.
type Command interface {
	// Declare sets the defaults and binds the flags. It runs on every call, so it does no more.
	Declare(d *Decl)
	// Run does the work. An error is printed after the command's name and gives the failure status;
	// see also [Exit], [Usagef] and [Unsupported]. Nil gives p.Status.
	Run(p *Proc) error
}

// Spec names a command.
type Spec struct {
	Name string
	New  func() Command
}

// Define makes the Spec of a command whose zero value is ready for Declare.
func Define[T any, P interface {
	*T
	Command
}](name string) Spec {
	return Spec{Name: name, New: func() Command { return P(new(T)) }}
}

// Names lists the names of specs.
func Names(specs []Spec) []string {
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	return names
}

// Main returns the entry point of one instance that serves specs.
func Main(specs []Spec) abi.Main {
	byName := make(map[string]func() Command, len(specs))
	for _, spec := range specs {
		byName[spec.Name] = spec.New
	}
	reused := new(scratch)
	return func(k abi.Kernel, start *abi.Start) int {
		defer reused.reclaim()
		p := &Proc{Kernel: k, Name: start.Program, PID: start.PID, Env: start.Env, scratch: reused}
		p.Out = &Writer{p: p, fd: abi.Stdout, fatal: true}
		return p.main(byName[start.Program](), start.Args[1:])
	}
}

// abort is the panic that ends a process from any depth, with its exit code.
type abort int

func (p *Proc) main(c Command, args []string) (code int) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			code = int(r)
		case error:
			code = p.crashed(r.Error())
		case string:
			code = p.crashed(r)
		default:
			panic(r)
		}
	}()
	code = p.Conclude(p.Invoke(c, args))
	p.Out.Flush()
	return code
}

// crashed reports a fault in the command itself, whose output can then not be trusted.
func (p *Proc) crashed(cause string) int {
	message := p.Name + ": internal error: " + cause
	p.ReportUnsupported(message)
	p.WriteStderr(message + "\n")
	return abi.ExitLimit
}

// Invoke parses args for c and runs it. A command with subcommands calls it again for one of them.
func (p *Proc) Invoke(c Command, args []string) error {
	d := p.scratch.newDecl()
	p.decl = d
	c.Declare(d)
	switch err := p.parse(d, args); {
	case errors.Is(err, errHelp):
		p.Out.WriteString(d.help(p.Name))
		return nil
	case errors.Is(err, errVersion):
		p.PrintVersion()
		return nil
	case err != nil:
		return err
	}
	return c.Run(p)
}

// Conclude prints err as the framework does for the result of Run, and returns the exit code.
func (p *Proc) Conclude(err error) int {
	if err == nil {
		return p.Status
	}
	f, ok := errors.AsType[*failure](err)
	if !ok {
		f = &failure{status: statusFailure}
	}
	if text := err.Error(); text != "" {
		p.Warn(text)
		if f.unsupported {
			p.ReportUnsupported(p.Name + ": " + text)
		}
	}
	if f.suggestHelp {
		p.WriteStderr(p.decl.usageHint + "Try '" + p.Name + " --help' for more information.\n")
	}
	switch f.status {
	case statusFailure:
		return p.decl.failureStatus
	case statusUsage:
		return p.decl.usageStatus
	}
	return f.status
}

// PrintVersion answers --version. Scripts look there for "GNU", to choose between its options and BSD's.
func (p *Proc) PrintVersion() { p.Out.WriteString(p.Name + " (nacre builtin, as on GNU/Linux)\n") }
