package process

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// kill signals processes. The shell has its own; this is the one that xargs runs.
type kill struct {
	signal      abi.Signal
	list, table bool
}

func (c *kill) Declare(d *command.Decl) {
	c.signal = abi.SIGTERM
	d.Usage("[-SIGNAL | -s SIGNAL] PID...", "Send TERM to each process, or to the group -PID.")
	d.Rewrite(func(args []string) []string { // a later -NUMBER is a group
		args = spellOutSignal(args)
		if i := slices.IndexFunc(args, isNegative); i >= 0 && !slices.Contains(args, "--") {
			return slices.Concat(args[:i], []string{"--"}, args[i:])
		}
		return args
	})
	d.Flag("-s, --signal=SIGNAL", "send this signal").Func(setSignal(&c.signal))
	d.Flag("-l, --list", "list the signals, or turn each operand from name to number or back").On(&c.list)
	d.Flag("-L, --table", "list them with their numbers").On(&c.table)
	d.Flag("-q, --queue=VALUE", "").Unsupported("send the signal without a value")
}

func isNegative(arg string) bool {
	n, _ := strconv.Atoi(arg)
	return n < 0
}

// spellOutSignal turns the first argument such as -9 or -HUP into --signal.
func spellOutSignal(args []string) []string {
	for i, arg := range args {
		if name, dashed := strings.CutPrefix(arg, "-"); name == "-" || arg == "-s" {
			break
		} else if _, ok := abi.ParseSignal(name); ok && dashed {
			return slices.Concat(args[:i], []string{"--signal=" + name}, args[i+1:])
		}
	}
	return args
}

func setSignal(sig *abi.Signal) func(string) error {
	return func(name string) error {
		var ok bool
		if *sig, ok = abi.ParseSignal(name); !ok {
			return command.Usagef("unknown signal name %s", name)
		}
		return nil
	}
}

func (c *kill) Run(p *command.Proc) error {
	switch {
	case c.table:
		listSignals(p.Out, 7, func(sig abi.Signal) string { return fmt.Sprintf("%2d %-7v", sig, sig) })
	case c.list && len(p.Args) == 0:
		listSignals(p.Out, 16, abi.Signal.String)
	case c.list:
		return translateSignals(p)
	case len(p.Args) == 0:
		return command.Usagef("no process specified")
	}
	for _, arg := range p.Args {
		pid, err := strconv.ParseInt(arg, 10, 32)
		if err != nil {
			return errors.New("failed to parse argument: '" + arg + "'")
		}
		if err := p.Kill(abi.PID(pid), c.signal); err != nil {
			p.Errorf("(%d): %v", pid, err)
		}
	}
	return nil
}

func listSignals(out *command.Writer, perLine abi.Signal, show func(abi.Signal) string) {
	for sig := abi.Signal(1); sig <= abi.MaxSignal; sig++ {
		if sig%perLine == 0 || sig == abi.MaxSignal {
			out.WriteString(strings.TrimRight(show(sig), " ") + "\n")
		} else {
			out.WriteString(show(sig) + " ")
		}
	}
}

func translateSignals(p *command.Proc) error {
	for _, name := range p.Args {
		var sig abi.Signal
		switch err := setSignal(&sig)(name); {
		case err != nil:
			return err
		case name[0] <= '9':
			p.Out.Printf("%v\n", sig)
		default:
			p.Out.Printf("%d\n", sig)
		}
	}
	return nil
}
