package compare

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// style is one of diff's output formats.
type style uint8

const (
	styleUnset style = iota
	styleNormal
	styleContext
	styleUnified
	styleEd
	styleForwardEd
	styleRCS
	styleSideBySide
	styleMerged
)

// diffCommand compares files and directories line by line.
type diffCommand struct {
	options diff.Options
	layout  layout
	tree    treeOptions

	brief, reportSame, text, stripCR bool
	ignoreBlank, ignoreTabs          bool
	showFunction, version            bool
	defaultContext, bareContext      bool
	ignorePatterns, headingPatterns  []string
	labels                           []string
	fromFile, toFile                 string
	// switches are the options as typed, which head each file of a directory.
	switches []string
}

func (c *diffCommand) Declare(d *command.Decl) {
	d.Usage("[OPTION]... FILE1 FILE2", "Show how two files, or the files of two directories, differ.")
	d.FailureStatus(statusTrouble)
	d.RecordOptions(&c.switches)
	d.Note("The status is 0 if nothing differs, 1 if something does, and 2 after an error.")
	d.Note("Given together, -E and -Z both apply, where GNU diff 3.8 then overlooks some equal lines.")
	c.declareStyles(d)
	c.layout.declare(d)
	c.tree.declare(d)
	c.declareIgnoring(d)
	d.Flag("--from-file=FILE", "compare FILE with each operand").String(&c.fromFile)
	d.Flag("--to-file=FILE", "compare each operand with FILE").String(&c.toFile)
	d.Flag("-d, --minimal", "find the fewest changes, however slowly").On(&c.options.Minimal)
	d.Flag("-H, --speed-large-files", "hurry through large files with scattered changes").On(&c.options.LargeFiles)
	d.Flag("--horizon-lines=NUM", "keep NUM lines of the common start and end in view").
		Func(setNumber(&c.options.Horizon, 0, "horizon length"))
	d.Flag("--binary", "changes nothing, as on every Unix")
	d.Flag("-l, --paginate", "").Unsupported("leave it out")
	declareVersion(d, &c.version)
}

func (c *diffCommand) declareStyles(d *command.Decl) {
	d.Flag("-q, --brief", "say only whether the files differ").On(&c.brief)
	d.Flag("-s, --report-identical-files", "say so when they do not").On(&c.reportSame)
	d.Flag("--normal", "print changes in the traditional format, the default").Func(c.choose(styleNormal))
	d.Flag("-u, --unified[=NUM]", "print unified hunks, with NUM (3) lines of context").Func(c.chooseContext(styleUnified))
	d.Flag("-U NUM", "the same").Func(c.chooseContext(styleUnified))
	d.Flag("-c, --context[=NUM]", "print context hunks, with NUM (3) lines of context").Func(c.chooseContext(styleContext))
	d.Flag("-C NUM", "the same").Func(c.chooseContext(styleContext))
	d.Flag("-NUM", "with -u or -c, give NUM lines of context").Func(c.setContext).On(&c.bareContext)
	d.Flag("-e, --ed", "print an ed script").Func(c.choose(styleEd))
	d.Flag("-f, --forward-ed", "print something like an ed script, from the top down").Func(c.choose(styleForwardEd))
	d.Flag("-n, --rcs", "print changes as RCS stores them").Func(c.choose(styleRCS))
	d.Flag("-y, --side-by-side", "print the files in two columns").Func(c.choose(styleSideBySide))
	c.layout.formats.declare(d, c.choose(styleMerged))
	d.Flag("-p, --show-c-function", "head each hunk with the function that it is in").On(&c.showFunction)
	d.Flag("-F, --show-function-line=RE", "head each hunk with the last line that matches RE").Strings(&c.headingPatterns)
	d.Flag("-L, --label=LABEL", "print LABEL for the first file's name and time, then the second's").Strings(&c.labels)
}

func (c *diffCommand) declareIgnoring(d *command.Decl) {
	ignore := &c.options.Ignore
	d.Flag("-i, --ignore-case", "ignore the case of ASCII letters").On(&ignore.Case)
	d.Flag("-E, --ignore-tab-expansion", "let a tab equal the spaces that it stands for").On(&c.ignoreTabs)
	d.Flag("-Z, --ignore-trailing-space", "ignore white space at the end of a line").On(&ignore.TrailingSpace)
	d.Flag("-b, --ignore-space-change", "ignore the amount of white space").On(&ignore.SpaceChange)
	d.Flag("-w, --ignore-all-space", "ignore all white space").On(&ignore.AllSpace)
	d.Flag("-B, --ignore-blank-lines", "ignore changes made of blank lines alone").On(&c.ignoreBlank)
	d.Flag("-I, --ignore-matching-lines=RE", "ignore changes in which every line matches RE").Strings(&c.ignorePatterns)
	d.Flag("--strip-trailing-cr", "read CRLF as a newline").On(&c.stripCR)
	d.Flag("-a, --text", "compare binary files by line too").On(&c.text)
}

func (c *diffCommand) choose(s style) func(string) error {
	return func(string) error {
		if c.layout.style != styleUnset && c.layout.style != s {
			return usageError("diff", "conflicting output style options")
		}
		c.layout.style = s
		return nil
	}
}

func (c *diffCommand) chooseContext(s style) func(string) error {
	return func(value string) error {
		if value == "" {
			c.defaultContext = true
		} else if err := c.setContext(value); err != nil {
			return err
		}
		return c.choose(s)(value)
	}
}

func (c *diffCommand) setContext(value string) error {
	var n int
	err := setNumber(&n, 0, "context length")(value)
	c.options.Context = max(c.options.Context, n)
	return err
}

func setNumber(target *int, least int, what string) func(string) error {
	return func(value string) error {
		n, err := strconv.ParseInt(value, 10, 32) // out of range gives the nearest
		if errors.Is(err, strconv.ErrSyntax) || int(n) < least {
			return usageError("diff", "invalid "+what+" '"+value+"'")
		}
		*target = int(n)
		return nil
	}
}

func (c *diffCommand) Run(p *command.Proc) error {
	if c.version {
		return printVersion(p)
	}
	if err := c.prepare(p); err != nil {
		return err
	}
	w := walker{diffCommand: c, p: p}
	switch {
	case c.fromFile != "" && c.toFile != "":
		return errors.New("--from-file and --to-file both specified")
	case c.fromFile != "":
		for _, name := range p.Args {
			w.compareOperands(c.fromFile, name)
		}
	case c.toFile != "":
		for _, name := range p.Args {
			w.compareOperands(name, c.toFile)
		}
	default:
		if err := checkOperands(p, 2, 2); err != nil {
			return err
		}
		w.compareOperands(p.Args[0], p.Args[1])
	}
	return nil
}

// prepare works out what follows from the options together.
func (c *diffCommand) prepare(p *command.Proc) error {
	if len(c.labels) > 2 {
		return errors.New("too many file label options")
	}
	if c.showFunction {
		c.headingPatterns = append(c.headingPatterns, "^[[:alpha:]$_]")
		if c.layout.style == styleUnset {
			c.layout.style, c.defaultContext = styleContext, true
		}
	}
	switch s := c.layout.style; {
	case s != styleContext && s != styleUnified:
		c.options.Context = 0
	case c.defaultContext && !c.bareContext:
		c.options.Context = max(c.options.Context, 3)
	}
	if c.ignoreTabs {
		c.options.Ignore.TabSize = c.layout.tabSize
	}
	c.options.Ignore.FinalNewline = c.layout.needsFinalNewline()
	ignored, err := matcher(p, c.ignorePatterns)
	if err != nil {
		return err
	}
	c.setTrivial(ignored)
	heads, err := matcher(p, c.headingPatterns)
	if heads != nil {
		c.layout.heading = func(line []byte) ([]byte, bool) { return clipHeading(line), heads(line) }
	}
	return errors.Join(err, c.tree.readExclusions(p))
}

// matcher returns a test for lines that match any of some basic regular expressions, or nil for none.
func matcher(p *command.Proc, patterns []string) (func(line []byte) bool, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	re, err := regex.CompileAny(patterns, regex.Options{Syntax: regex.GrepBasic, Bytes: !p.UTF8()})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(patterns, `\|`), err)
	}
	return func(line []byte) bool { return re.Match(chomp(line)) }, nil
}

const whiteSpace = " \t\n\v\f\r"

func (c *diffCommand) setTrivial(matches func([]byte) bool) {
	if c.options.Trivial = matches; !c.ignoreBlank {
		return
	}
	blank := "\n"
	if ignore := c.options.Ignore; ignore.AllSpace || ignore.SpaceChange || ignore.TrailingSpace {
		blank = whiteSpace
	}
	c.options.Trivial = func(line []byte) bool {
		return len(bytes.TrimLeft(line, blank)) == 0 || matches != nil && matches(line)
	}
}

func clipHeading(line []byte) []byte {
	const width = 40
	text := line[len(line)-len(bytes.TrimLeft(line, whiteSpace)):]
	return bytes.TrimRight(text[:min(len(text), width)], whiteSpace)
}

// commandLine returns the line that heads the differences of two files within directories.
func (c *diffCommand) commandLine(names [2]string) string {
	words := []string{"diff"}
	for _, word := range c.switches {
		words = append(words, shellQuote(word))
	}
	return strings.Join(append(words, names[:]...), " ") + "\n"
}
