package awk

import (
	"errors"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Exit statuses.
const (
	statusBadProgram = 1
	statusFatal      = 2
)

// awk runs a program on the records of its input.
type awk struct {
	sources           []source
	assignments       []string
	bytewise, inPlace bool
}

// source is a piece of the program: its text, or the name of a file.
type source struct {
	text   string
	isFile bool
}

func (c *awk) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [PROGRAM] [FILE | NAME=VALUE]...", "Run an awk program, in gawk's dialect, on each record of the FILEs.")
	d.StopAtOperand()
	d.Flag("-F, --field-separator=FS", "split fields at FS").Func(func(fs string) error { return c.addAssignment("FS=" + fs) })
	d.Flag("-v, --assign=NAME=VALUE", "set a variable before the program starts").Func(c.addAssignment)
	d.Flag("-f, --file=FILE", "add the text of FILE to the program").Func(c.addSource(true))
	d.Flag("-e, --source=TEXT", "add TEXT to the program").Func(c.addSource(false))
	d.Flag("-i, --include=FILE", "only -i inplace: replace each FILE by what is printed for it").Func(c.include)
	d.Flag("-b, --characters-as-bytes", "treat each byte as a character").On(&c.bytewise)
	d.Flag("-r, --re-interval", "no effect: patterns always have {n,m}")
	d.Flag("-O, -s, -N, --optimize, --no-optimize, --use-lc-numeric", "no effect")
	d.Flag("-P, -c, --posix, --traditional", "").Unsupported("leave it out, since a POSIX program runs as it is")
	d.Flag("-E, --exec=FILE", "").Unsupported("use -f FILE --")
	d.Flag("-M, --bignum", "").Unsupported("use bc for long numbers")
	d.Flag("-n, --non-decimal-data", "").Unsupported("use strtonum()")
	d.Flag("-l, --load=LIBRARY", "").Unsupported("write the function in awk")
	d.Flag("-S, -L[LEVEL], --sandbox, --lint[=LEVEL]", "").Unsupported("leave it out")
	d.Note("Left out: @include, @load, @namespace, SYMTAB, FUNCTAB, gettext, /inet files, the debugger and the profiler. " +
		"Function calls nest at most 10,000 deep, and less if they fill the stack first.")
	d.Note("Bytes that are not UTF-8 count as one character each, pass through unchanged and draw no warning. " +
		"After an empty match, gsub steps over a whole character, where gawk 5.2 splits it into bytes.")
}

func (c *awk) addSource(isFile bool) func(string) error {
	return func(text string) error {
		c.sources = append(c.sources, source{text, isFile})
		return nil
	}
}

func (c *awk) addAssignment(text string) error {
	name, _, found := strings.Cut(text, "=")
	if !found {
		return command.Usagef("`%s' argument to `-v' not in `var=value' form", text)
	}
	if !syntax.IsName(strings.TrimPrefix(name, inPlaceNamespace)) {
		return command.Exitf(statusFatal, "fatal: `%s' is not a legal variable name", name)
	}
	c.assignments = append(c.assignments, text)
	return nil
}

func (c *awk) include(name string) error {
	if c.inPlace = name == "inplace" || name == "inplace.awk"; !c.inPlace {
		return command.Unsupported("option -i "+name, "give the file with -f")
	}
	return nil
}

func (c *awk) Run(p *command.Proc) error {
	operands := p.Args
	if c.sources == nil {
		if len(operands) == 0 {
			return command.Usagef("no program given")
		}
		c.sources, operands = []source{{text: operands[0]}}, operands[1:]
	}
	sources, err := c.load(p)
	if err != nil {
		return err
	}
	m := newMachine(p, sources, operands)
	m.bytewise, m.inPlace = c.bytewise || !p.UTF8(), c.inPlace
	for _, assignment := range c.assignments {
		m.assignOperand(assignment)
	}
	tree, err := syntax.Parse(sources, m.warnOnce)
	if fault, ok := errors.AsType[*syntax.Error](err); ok {
		if fault.Feature != "" {
			return command.Unsupported(fault.Feature, fault.WayRound)
		}
		return errors.New(strings.Join(fault.Lines, "\n"+p.Name+": "))
	}
	return command.Exit(m.run(compile(m, tree)))
}

func (c *awk) load(p *command.Proc) ([]syntax.Source, error) {
	sources := make([]syntax.Source, len(c.sources))
	for i, src := range c.sources {
		if !src.isFile {
			sources[i] = syntax.Source{Name: syntax.CommandLine, Text: src.text}
			continue
		}
		var text []byte
		in, err := p.OpenInput(src.text)
		if err == nil {
			text, err = in.ReadAll()
			in.Close()
		}
		if err != nil {
			return nil, command.Exitf(statusFatal, "fatal: cannot open source file `%s' for reading: %v", src.text, err)
		}
		sources[i] = syntax.Source{Name: src.text, Text: string(text)}
	}
	return sources, nil
}
