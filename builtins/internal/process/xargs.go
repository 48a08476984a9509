package process

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/quoting"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const (
	// defaultChars is how long GNU xargs lets a command line grow.
	defaultChars = 128 << 10
	// maxParallel leaves most of the default limit on processes for what the commands start.
	maxParallel = 16

	someFailed     = 123
	exitedWith255  = 124
	killedBySignal = 125
)

// xargs builds command lines from its input.
type xargs struct {
	items                        itemReader
	file, placeholder, slotName  string
	maxArgs, maxLines, maxChars  int
	parallel                     int
	skipEmpty, trace, exitIfLong bool
	warnings                     []string

	p       *command.Proc
	stdin   []abi.Redirect
	running []abi.PID // by slot; zero where one is free
	ran     bool
}

func (c *xargs) Declare(d *command.Decl) {
	c.file, c.maxChars, c.parallel = "-", defaultChars, 1
	d.Usage("[OPTION]... [COMMAND [ARG]...]", "Run COMMAND, or echo, with further arguments read from the input.")
	d.StopAtOperand()
	d.Flag("-0, --null", "items end with NUL, and nothing is quoted").Do(func() { c.items.delimited, c.items.delimiter = true, 0 })
	d.Flag("-d, --delimiter=CHAR", "the same with CHAR, which may be an escape").Func(c.items.setDelimiter)
	d.Flag("-a, --arg-file=FILE", "read items from FILE, and leave standard input to COMMAND").String(&c.file)
	d.Flag("-E WORD", "end the input at WORD").String(&c.items.lastWord)
	d.Flag("-e[WORD], --eof[=WORD]", "the same").String(&c.items.lastWord)
	d.Flag("-I TEXT", "run once a line, with the line in the place of TEXT").Func(c.setPlaceholder)
	d.Flag("-i[TEXT], --replace[=TEXT]", "the same; TEXT is otherwise {}").Func(c.setPlaceholder)
	d.Flag("-L LINES", "pass at most this many lines each time").Func(c.setMaxLines("L", "-L"))
	d.Flag("-l[LINES], --max-lines[=LINES]", "the same; LINES is otherwise 1").Func(c.setMaxLines("l", "--max-lines/-l"))
	d.Flag("-n, --max-args=COUNT", "pass at most this many items each time").Func(c.setMaxArgs)
	d.Flag("-s, --max-chars=BYTES", "keep each command line within this size").Func(setCount(&c.maxChars, "s", 1))
	d.Flag("-x, --exit", "fail if -n or -L then cannot be met").On(&c.exitIfLong)
	d.Flag("-P, --max-procs=COUNT", "run up to this many at once").Func(setCount(&c.parallel, "P", 0))
	d.Flag("--process-slot-var=NAME", "set NAME to a number that no other running command has").String(&c.slotName)
	d.Flag("-r, --no-run-if-empty", "run nothing if there are no items").On(&c.skipEmpty)
	d.Flag("-t, --verbose", "print each command first, on standard error").On(&c.trace)
	d.Flag("-p, -o, --interactive, --open-tty", "").Unsupported("there is no terminal; use -t to see the commands")
	d.Flag("--show-limits", "").Unsupported("a command line takes 131072 bytes unless -s says otherwise")
	d.Note("At most 16 commands run at once, whatever -P says.")
}

func setCount(n *int, letter string, least int) func(string) error {
	return func(value string) (err error) {
		if *n, err = strconv.Atoi(value); err != nil && !errors.Is(err, strconv.ErrRange) {
			return command.Usagef("invalid number \"%s\" for -%s option", value, letter)
		}
		if *n < least {
			return command.Usagef("value %s for -%s option should be >= %d", value, letter, least)
		}
		return nil
	}
}

// displace cancels the options that cannot go with the one named.
func (c *xargs) displace(by string, args, lines, placeholder bool) {
	for i, set := range [...]bool{args && c.maxArgs > 0, lines && c.maxLines > 0, placeholder && c.placeholder != ""} {
		if old := [...]string{"--max-args", "--max-lines", "--replace"}[i]; set {
			c.warnings = append(c.warnings, "warning: options "+old+" and "+by+" are mutually exclusive, ignoring previous "+old+" value")
		}
	}
	c.maxArgs, c.maxLines, c.placeholder = 0, 0, ""
}

func (c *xargs) setPlaceholder(value string) error {
	c.displace("--replace/-I/-i", true, true, false)
	c.placeholder = cmp.Or(value, "{}")
	return nil
}

func (c *xargs) setMaxLines(letter, name string) func(string) error {
	return func(value string) error {
		c.displace(name, true, false, true)
		return setCount(&c.maxLines, letter, 1)(cmp.Or(value, "1"))
	}
}

func (c *xargs) setMaxArgs(value string) error {
	if c.placeholder != "" && value == "1" { // -I already takes one item at a time
		return nil
	}
	c.displace("--max-args/-n", false, true, true)
	return setCount(&c.maxArgs, "n", 1)(value)
}

func (c *xargs) Run(p *command.Proc) (err error) {
	for _, warning := range c.warnings {
		p.Warn(warning)
	}
	if c.items.delimited && c.items.lastWord != "" {
		p.WriteStderr("xargs: warning: the -E option has no effect if -0 or -d is used.\n\n")
	}
	c.p, c.items.p, c.items.wholeLines = p, p, c.placeholder != ""
	if c.items.in, err = p.OpenInput(c.file); err != nil {
		return fmt.Errorf("Cannot open input file %s: %w", command.QuoteValue(c.file), err)
	}
	if c.file == "-" {
		null, _ := p.Open("/dev/null", abi.OpenRead, 0)
		c.stdin = []abi.Redirect{{To: abi.Stdin, From: null}}
	}
	if c.parallel == 0 || c.parallel > maxParallel {
		c.parallel = maxParallel
	}
	c.running, c.items.limit = make([]abi.PID, c.parallel), c.maxChars
	words := p.Args
	if len(words) == 0 {
		words = []string{"echo"}
	}
	if c.placeholder != "" {
		err = c.runEach(words)
	} else {
		err = c.runBatches(words)
	}
	for c.isBusy() {
		err = cmp.Or(err, c.reap(words[0]))
	}
	return err
}

func lineSize(words []string) (n int) {
	for _, word := range words {
		n += len(word) + 1
	}
	return n
}

func (c *xargs) runEach(words []string) error {
	for {
		item, ok, err := c.items.next()
		if !ok {
			return err
		}
		args := slices.Clone(words)
		for i := 1; i < len(args); i++ {
			args[i] = strings.ReplaceAll(args[i], c.placeholder, item)
		}
		if lineSize(args) > c.maxChars {
			return errors.New("argument list too long")
		}
		if err := c.start(args); err != nil {
			return err
		}
	}
}

func (c *xargs) runBatches(words []string) error {
	room := c.maxChars - lineSize(words)
	if room < 0 {
		return errors.New("cannot fit single argument within argument list size limit")
	}
	c.items.limit = room
	args, size, lines := slices.Clone(words), 0, 0
	flush := func() error {
		batch := args
		args, size, lines = args[:len(words)], 0, 0
		return c.start(batch)
	}
	for {
		item, ok, err := c.items.next()
		if !ok {
			if size > 0 || err == nil && !c.ran && !c.skipEmpty {
				err = cmp.Or(flush(), err)
			}
			return err
		}
		if size+len(item)+1 > room {
			if c.maxLines > 0 || c.exitIfLong && c.maxArgs > 0 {
				return errors.New("argument list too long")
			}
			if err := flush(); err != nil {
				return err
			}
		}
		if args, size = append(args, item), size+len(item)+1; c.items.endedLine {
			lines++
		}
		if len(args)-len(words) == c.maxArgs || lines == c.maxLines && lines > 0 {
			if err := flush(); err != nil {
				return err
			}
		}
	}
}

// start runs a command, and returns once there is a free slot for the next.
func (c *xargs) start(args []string) error {
	c.ran = true
	if c.trace {
		shown := make([]string, len(args))
		for i, arg := range args {
			shown[i] = quoting.ShellEscape.Quote(arg, "")
		}
		c.p.WriteStderr(strings.Join(shown, " ") + "\n")
	}
	slot := slices.Index(c.running, 0)
	cmd := abi.Command{Args: args, Env: c.p.Env, Files: c.stdin, Awaited: len(c.running) == 1}
	if c.slotName != "" {
		cmd.Env = setEnv(slices.Clone(cmd.Env), c.slotName+"="+strconv.Itoa(slot))
	}
	pid, err := c.p.Spawn(&cmd)
	if err != nil {
		return command.Exitf(command.SpawnStatus(err), "%s: %v", args[0], command.SpawnError(err))
	}
	c.running[slot] = pid
	for err == nil && !slices.Contains(c.running, 0) {
		err = c.reap(args[0])
	}
	return err
}

func (c *xargs) isBusy() bool { return slices.Max(c.running) > 0 }

// reap waits for a command. The error is for one whose end stops the rest.
func (c *xargs) reap(name string) error {
	pid, status, err := c.p.Wait(abi.AnyChild, 0)
	slot := slices.Index(c.running, pid)
	if err != nil {
		clear(c.running)
		return err
	} else if slot < 0 { // a child of the program that this process ran before
		return nil
	}
	c.running[slot] = 0
	switch {
	case status.Signal != 0:
		return command.Exitf(killedBySignal, "%s: terminated by signal %d", name, status.Signal)
	case status.Code == 255:
		return command.Exitf(exitedWith255, "%s: exited with status 255; aborting", name)
	case status.Code != 0:
		c.p.Status = someFailed
	}
	return nil
}
