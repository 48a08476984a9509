package data

import (
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// jq transforms JSON.
type jq struct {
	filter
	rawInput, events bool
}

func (c *jq) Declare(d *command.Decl) {
	d.Usage("[OPTION]... FILTER [FILE]...", "Run FILTER, a program in the language of jq 1.6, on each JSON value of the input.")
	c.declare(d)
	d.Flag("-R, --raw-input", "read each line as a string, or with -s all the text").On(&c.rawInput)
	d.Flag("--stream", "read values as [path, leaf] events, in constant memory").On(&c.events)
	d.Flag("--seq", "put the byte RS before each value, and skip input that is broken").On(&c.sequence)
	d.Note("Programs run on gojq, which also has most of what jq 1.7 added. Keys keep their order as in jq, " +
		`except in the {"end", "start"} that path(.[1:2]) gives. Integers keep all their digits, through ` +
		"+ - * / and % too, where jq would round them.")
	d.Note("These faults of jq 1.6 are not copied: |= empty skips no elements; limit(0; f) gives nothing; " +
		"index and its relatives count characters, not bytes; an anchor in gsub sees the whole string; " +
		"error(null) is an error; halt skips the remaining inputs; and a step of reduce that gives nothing keeps the value. Syntax errors, " +
		"and the type errors of the rarer builtins, are worded differently. Regular expressions follow PCRE. " +
		"Logarithms and their like may differ in the last digit.")
}

func (c *jq) Run(p *command.Proc) error {
	if c.version {
		p.Out.WriteString("jq-1.6\n")
		return nil
	}
	source, files, err := c.operands(p)
	if err != nil {
		return err
	}
	in := newTextInputs(p, files, c.order)
	in.raw, in.decoder.Events, in.decoder.Sequence = c.rawInput, c.events, c.sequence
	if c.rawInput && c.slurp {
		in.whole, c.slurp = true, false
	}
	err = c.run(p, source, in, func(v value.Value) { c.printJSON(p.Out, v) })
	if in.failed {
		p.Status = statusUsage
	}
	return err
}

// jqUsage is an error in the options, in jq's words.
func jqUsage(format string, args ...any) error {
	return command.Exitf(statusUsage, "%s\nUse jq --help for help with command-line options,\n"+
		"or see the jq manpage, or online docs  at https://stedolan.github.io/jq", fmt.Sprintf(format, args...))
}

// setColors reads JQ_COLORS.
func setColors(p *command.Proc, palette *value.Palette) {
	colors := p.Getenv("JQ_COLORS")
	if strings.Trim(colors, "0123456789;:") != "" {
		p.WriteStderr("Failed to set $JQ_COLORS\n")
	} else if colors != "" {
		copy(palette[:], strings.Split(colors, ":"))
	}
}
