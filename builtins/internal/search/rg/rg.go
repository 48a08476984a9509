// Package rg is ripgrep 13, as it behaves when its output is not a terminal.
package rg

import (
	"errors"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// Command returns rg.
func Command() command.Spec { return command.Define[rg]("rg") }

// setting is an option that other options imply unless it is given.
type setting uint8

const (
	unset setting = iota
	no
	yes
)

func (s setting) or(implied bool) bool { return s == yes || s == unset && implied }

// report is what is printed for each file.
type report uint8

const (
	reportLines report = iota
	reportJSON
	reportLineCount
	reportMatchCount
	reportMatching
	reportNonMatching
	reportNothing
)

// binaryRule is what a NUL does to the search of a file.
type binaryRule uint8

const (
	binarySkip binaryRule = iota
	binaryReport
	binaryAsText
)

// These follow the order of their options' choices.
type (
	engine    uint8
	order     uint8
	colorWhen uint8
)

const (
	engineDefault engine = iota
	enginePCRE
	engineAuto
)

const (
	anyOrder order = iota
	byPath
	byModified
	byAccessed
	byCreated
)

const (
	colorAuto colorWhen = iota
	colorNever
)

// rg holds the options of a search.
type rg struct {
	args     []string
	about    string
	noConfig bool

	patterns, patternFiles []string
	regex                  regex.Options
	engine                 engine
	fixed, invert          bool
	limit                  int64
	encoding               string
	binary                 binaryRule
	mapping                setting

	counting, listing          report
	json, quiet, stats, silent bool
	includeZero                bool
	listFiles, listTypes       bool

	layout
	selection
}

// layout is the options on how lines are printed.
type layout struct {
	numbers, columns, names, heading       setting
	offsets, onlyMatching, vimgrep, pretty bool
	replace                                bool
	template                               string
	before, after, context                 int64
	passThrough                            bool

	groupSeparator, matchSeparator, contextSeparator, pathSeparator string
	noGroupSeparator, nulNames                                      bool

	maxColumns                  int64
	preview, trim, lineBuffered bool
	color                       colorWhen
	colorSpecs                  []string
}

// selection is the options on which files are searched.
type selection struct {
	globs, foldedGlobs                 []string
	foldGlobs                          bool
	wantedTypes, unwantedTypes         []string
	addedTypes, clearedTypes           []string
	hidden, followLinks, oneFileSystem bool
	maxDepth, maxSize, threads         int64
	order                              order
	reverse                            bool

	unrestricted             int
	noIgnore                 struct{ all, dot, git, exclude, global, parents, named, messages bool }
	gitAnywhere, foldIgnores bool
	ignoreFiles              []string
}

func (c *rg) Run(p *command.Proc) error {
	if c.about != "" {
		return p.Invoke(new(rg), []string{c.about})
	}
	if path := p.Getenv("RIPGREP_CONFIG_PATH"); path != "" && !c.noConfig {
		return p.Invoke(&rg{noConfig: true}, append(readConfig(p, path), c.args...))
	}
	if err := c.resolve(p); err != nil {
		return err
	}
	err := c.run(p)
	if fault, ok := errors.AsType[*regex.Error](err); ok && fault.Unsupported {
		return command.Unsupported(fault.Message, "write the pattern without it")
	}
	if err != nil {
		p.WriteStderr(err.Error() + "\n")
		p.Status = 2
	}
	return nil
}

func readConfig(p *command.Proc, path string) (args []string) {
	data, err := p.ReadFile(path)
	if err != nil {
		p.WriteStderr("failed to read the file specified in RIPGREP_CONFIG_PATH: " + describe(path, err) + "\n")
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			args = append(args, line)
		}
	}
	return args
}

// describe words the failure of a call as Rust does.
func describe(path string, err error) string {
	text := path + ": " + err.Error()
	if errno, ok := errors.AsType[abi.Errno](err); ok {
		text += " (os error " + strconv.Itoa(int(errno)) + ")"
	}
	return text
}

// resolve checks the options against each other, and applies those that stand for others.
func (c *rg) resolve(p *command.Proc) error {
	switch {
	case c.json && (c.counting != reportLines || c.listing != reportLines || c.listFiles):
		return command.Usagef("--json cannot be used with -c, -l, --files or their like")
	case c.order == byCreated:
		return command.Unsupported("sorting by creation time", "use --sort=modified")
	case len(p.Args) == 0 && !c.hasPatterns() && !c.listFiles && !c.listTypes:
		return command.Usagef("a PATTERN is required")
	case findDecoder(c.encoding) == nil:
		return command.Unsupported("the encoding "+c.encoding, "convert the file with iconv")
	}
	if c.context > 0 {
		c.before, c.after = c.context, c.context
	}
	n := &c.noIgnore
	if n.all || c.unrestricted > 0 {
		n.dot, n.git, n.parents = true, true, true
	}
	c.hidden = c.hidden || c.unrestricted > 1
	if c.regex.NulLines {
		c.binary = binaryAsText
	} else if c.unrestricted > 2 {
		c.binary = max(c.binary, binaryReport)
	}
	c.groupSeparator, c.pathSeparator = unescape(c.groupSeparator), unescape(c.pathSeparator)
	c.matchSeparator, c.contextSeparator = unescape(c.matchSeparator), unescape(c.contextSeparator)
	if len(c.pathSeparator) > 1 {
		return errors.New("a path separator must be exactly one byte")
	}
	return nil
}

func (c *rg) hasPatterns() bool { return c.patterns != nil || c.patternFiles != nil }

func (c *rg) report() report {
	switch {
	case c.quiet:
		return reportNothing
	case c.json:
		return reportJSON
	case c.counting != reportLines && c.invert:
		return reportLineCount
	case c.counting != reportLines && c.onlyMatching:
		return reportMatchCount
	case c.counting != reportLines:
		return c.counting
	}
	return c.listing
}

func (c *rg) run(p *command.Proc) error {
	if c.listTypes {
		types, err := c.fileTypes()
		if err == nil {
			types.print(p.Out)
		}
		return err
	}
	s, err := newSearch(c, p)
	if err != nil {
		return err
	}
	if c.limit > 0 || c.listFiles {
		s.run()
	}
	switch {
	case s.found && (c.quiet || !s.walker.failed):
	case s.walker.failed:
		p.Status = 2
	default:
		p.Status = 1
	}
	return nil
}
