package process

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// env runs a command in a changed environment, or prints the environment.
type env struct {
	clear, hasDir, splits bool
	unset                 []string
	dir                   string
	delimiter             byte
	signals               []signalChange

	text      string   // of -S
	afterText []string // the arguments that follow it
	depth     int
}

type signalChange struct {
	signal abi.Signal
	action abi.SignalAction
}

func (c *env) Declare(d *command.Decl) {
	if c.depth == 0 {
		c.delimiter = '\n'
	}
	d.Usage("[OPTION]... [-] [NAME=VALUE]... [COMMAND [ARG]...]", "Run COMMAND with each NAME set, or without one print the environment.")
	d.FailureStatus(ownFailure)
	d.StopAtOperand()
	d.Rewrite(c.stopAfterSplit)
	d.Flag("-i, --ignore-environment", "start with no variables, as - also does").On(&c.clear)
	d.Flag("-u, --unset=NAME", "remove a variable").Strings(&c.unset)
	command.Set(d.Flag("-0, --null", "end each line with NUL"), &c.delimiter, 0)
	d.Flag("-C, --chdir=DIR", "run COMMAND in DIR").String(&c.dir).On(&c.hasDir)
	d.Flag("-S, --split-string=TEXT", "split TEXT into arguments, for a #! line").String(&c.text).On(&c.splits)
	d.Flag("--default-signal[=SIGNALS]", "stop ignoring these signals, or all").Func(c.setSignals(abi.SignalDefault))
	d.Flag("--ignore-signal[=SIGNALS]", "ignore these signals, or all").Func(c.setSignals(abi.SignalIgnore))
	d.Flag("--block-signal[=SIGNALS]", "").Unsupported("use --ignore-signal")
	d.Flag("--list-signal-handling", "").Unsupported("use the shell's trap -p")
	d.Flag("-v, --debug", "").Unsupported("use set -x")
}

// stopAfterSplit holds back what follows -S TEXT, since the words of TEXT decide what it means.
func (c *env) stopAfterSplit(args []string) []string {
	for i := 0; i < len(args) && len(args[i]) > 1 && args[i][0] == '-' && args[i] != "--"; i++ {
		option := strings.TrimLeft(args[i][1:], "i0v")
		attached := len(option) > 1
		if long, ok := strings.CutPrefix(args[i], "--"); ok {
			option, _, attached = strings.Cut(strings.NewReplacer("sp", "S", "ch", "C").Replace(long), "=")
		}
		if option != "" && strings.IndexByte("uCS", option[0]) >= 0 && !attached {
			i++
		}
		if strings.HasPrefix(option, "S") && i < len(args) {
			c.afterText = args[i+1:]
			return args[:i+1]
		}
	}
	return args
}

func (c *env) setSignals(action abi.SignalAction) func(string) error {
	return func(list string) error {
		for sig := abi.Signal(1); list == "" && sig <= abi.MaxSignal; sig++ {
			if sig != abi.SIGKILL && sig != abi.SIGSTOP {
				c.signals = append(c.signals, signalChange{sig, action})
			}
		}
		for name := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
			sig, ok := abi.ParseSignal(name)
			if !ok || sig == 0 {
				return command.Usagef("%s: invalid signal", command.QuoteValue(name))
			}
			c.signals = append(c.signals, signalChange{sig, action})
		}
		return nil
	}
}

func (c *env) Run(p *command.Proc) error {
	if c.splits {
		return c.runSplit(p)
	}
	if err := c.changeEnvironment(p); err != nil {
		return err
	}
	switch {
	case len(p.Args) > 0 && c.delimiter == 0:
		return command.Usagef("cannot specify --null (-0) with command")
	case len(p.Args) == 0 && c.hasDir:
		return command.Usagef("must specify command with --chdir (-C)")
	case len(p.Args) == 0:
		for _, pair := range p.Env {
			p.Out.WriteString(pair)
			p.Out.WriteByte(c.delimiter)
		}
		return nil
	case c.hasDir:
		if err := p.Chdir(c.dir); err != nil {
			return fmt.Errorf("cannot change directory to %s: %w", command.Quote(c.dir), err)
		}
	}
	for _, change := range c.signals {
		if err := p.HandleSignal(change.signal, change.action); err != nil {
			return fmt.Errorf("failed to set signal action for signal %d: %w", change.signal, err)
		}
	}
	return become(p, "", command.QuoteValue)
}

func (c *env) runSplit(p *command.Proc) error {
	const maxDepth = 100 // a variable can name itself in a -S
	words, err := splitText(c.text, p.LookupEnv)
	if err != nil {
		return err
	}
	if c.depth++; c.depth > maxDepth {
		return command.Usagef("-S is nested too deeply")
	}
	c.splits = false
	return p.Invoke(c, append(words, c.afterText...))
}

// changeEnvironment applies the options and assignments to p.Env, and leaves the command in p.Args.
func (c *env) changeEnvironment(p *command.Proc) error {
	if len(p.Args) > 0 && p.Args[0] == "-" {
		c.clear, p.Args = true, p.Args[1:]
	}
	if p.Env = slices.Clone(p.Env); c.clear {
		p.Env, c.unset = nil, nil
	}
	for _, name := range c.unset {
		if name == "" || strings.Contains(name, "=") {
			return fmt.Errorf("cannot unset %s: %w", command.QuoteValue(name), abi.EINVAL)
		}
		p.Env = slices.DeleteFunc(p.Env, func(pair string) bool { return envName(pair) == name })
	}
	for ; len(p.Args) > 0 && strings.Contains(p.Args[0], "="); p.Args = p.Args[1:] {
		p.Env = setEnv(p.Env, p.Args[0])
	}
	return nil
}
