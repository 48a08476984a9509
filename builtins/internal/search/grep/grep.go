// Package grep is GNU grep 3.8, with egrep and fgrep.
package grep

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// Commands lists grep under its three names.
func Commands() []command.Spec {
	fixedTo := func(syntax regex.Syntax) func() command.Command {
		return func() command.Command { return &grep{regex: regex.Options{Syntax: syntax}, syntaxChosen: true} }
	}
	return []command.Spec{
		{Name: "egrep", New: fixedTo(regex.GrepExtended)},
		{Name: "fgrep", New: fixedTo(regex.Fixed)},
		{Name: "grep", New: func() command.Command { return &grep{regex: regex.Options{Syntax: regex.GrepBasic}} }},
	}
}

// listing says which files' names are printed in place of lines.
type listing uint8

const (
	listNone listing = iota
	listMatching
	listNonMatching
)

// binaryRule is what to do with a file that is not text.
type binaryRule uint8

const (
	binaryReport binaryRule = iota
	binaryAsText
	binaryNoMatch
)

// action is what to do with a directory or a device. The order is that of --directories' choices.
type action uint8

const (
	actionRead action = iota
	actionRecurse
	actionSkip
	actionReadOperands // only if named on the command line
)

// naming says when lines start with the file's name.
type naming uint8

const (
	nameIfSeveral naming = iota
	nameAlways
	nameNever
)

const unset = -1

// grep prints the lines that match.
type grep struct {
	regex        regex.Options
	syntaxChosen bool
	sources      []patternSource
	invert       bool

	limit                  int64
	count, quiet, silent   bool
	list                   listing
	binary                 binaryRule
	before, after, context int

	naming                 naming
	label, groupSeparator  string
	noGroupSeparator       bool
	numbers, offsets, tabs bool
	onlyMatching, nulNames bool
	color, lineBuffered    bool
	version, obsoleteFlag  bool

	directories, devices action
	followLinks          bool
	fileRules, dirRules  nameRules
}

// patternSource is the value of -e, or with file that of -f.
type patternSource struct {
	value string
	file  bool
}

func (c *grep) Declare(d *command.Decl) {
	c.limit, c.before, c.after, c.context = math.MaxInt64, unset, unset, unset
	c.label, c.groupSeparator, c.devices = "(standard input)", "--", actionReadOperands
	d.Usage("[OPTION]... PATTERNS [FILE]...", "Print the lines of each FILE that match one of PATTERNS.")
	d.Note("The status is 0 if a line was selected, 1 if none was, and 2 after an error.")
	d.Note("-P has PCRE's look-around, back-references, \\K, atomic groups, conditionals and recursion. " +
		"Of its verbs it has only (*SKIP) and (*FAIL). The run's time limit takes the place of its backtracking limit. " +
		"\\S, \\W and \\D match characters beyond ASCII, which a fault in PCRE2 10.42 keeps GNU grep 3.8 from doing.")
	d.FailureStatus(2)
	d.UsageHint("Usage: grep [OPTION]... PATTERNS [FILE]...\n")
	c.declareMatching(d)
	c.declareOutput(d)
	c.declareFiles(d)
}

func (c *grep) declareMatching(d *command.Decl) {
	d.Flag("-E, --extended-regexp", "PATTERNS are extended regular expressions").Func(c.setSyntax(regex.GrepExtended))
	d.Flag("-F, --fixed-strings, --fixed-regexp", "PATTERNS are plain strings").Func(c.setSyntax(regex.Fixed))
	d.Flag("-G, --basic-regexp", "PATTERNS are basic regular expressions").Func(c.setSyntax(regex.GrepBasic))
	d.Flag("-P, --perl-regexp", "PATTERNS is a Perl regular expression").Func(c.setSyntax(regex.Perl))
	d.Flag("-e, --regexp=PATTERNS", "match PATTERNS; may repeat").Func(c.addSource(false))
	d.Flag("-f, --file=FILE", "take patterns from FILE, one a line").Func(c.addSource(true))
	d.Flag("-i, -y, --ignore-case", "let letters match in either case").On(&c.regex.IgnoreCase)
	d.Flag("--no-ignore-case", "undo -i").Off(&c.regex.IgnoreCase)
	d.Flag("-w, --word-regexp", "match only whole words").On(&c.regex.Word)
	d.Flag("-x, --line-regexp", "match only whole lines").On(&c.regex.Whole)
	d.Flag("-z, --null-data", "lines end with NUL").On(&c.regex.NulLines)
	d.Flag("-v, --invert-match", "select the lines that do not match").On(&c.invert)
	d.Flag("-m, --max-count=NUM", "stop a file after NUM selected lines").Func(c.setLimit)
}

func (c *grep) declareOutput(d *command.Decl) {
	d.Flag("-n, --line-number", "print each line's number").On(&c.numbers)
	d.Flag("-b, --byte-offset", "print each line's offset").On(&c.offsets)
	command.Set(d.Flag("-H, --with-filename", "always print file names"), &c.naming, nameAlways)
	command.Set(d.Flag("-h, --no-filename", "never print file names"), &c.naming, nameNever)
	d.Flag("--label=LABEL", "call standard input LABEL").String(&c.label)
	d.Flag("-o, --only-matching", "print each match in place of its line").On(&c.onlyMatching)
	d.Flag("-q, --quiet, --silent", "print nothing, and end at the first match").On(&c.quiet)
	d.Flag("-s, --no-messages", "do not report files that cannot be read").On(&c.silent)
	command.Set(d.Flag("-l, --files-with-matches", "list the files with a selected line"), &c.list, listMatching)
	command.Set(d.Flag("-L, --files-without-match", "list the files with none"), &c.list, listNonMatching)
	d.Flag("-c, --count", "print how many lines each file has selected").On(&c.count)
	d.Flag("-T, --initial-tab", "align the lines with a tab").On(&c.tabs)
	d.Flag("-Z, --null", "put NUL after each file name").On(&c.nulNames)
	d.Flag("-A, --after-context=NUM", "print NUM lines after each selected one").Func(setContext(&c.after))
	d.Flag("-B, --before-context=NUM", "print NUM lines before it").Func(setContext(&c.before))
	d.Flag("-C, --context=NUM, -NUM", "print NUM lines on both sides").Func(setContext(&c.context))
	d.Flag("--group-separator=SEP", "print SEP between groups of lines").String(&c.groupSeparator).Off(&c.noGroupSeparator)
	d.Flag("--no-group-separator", "print nothing there").On(&c.noGroupSeparator)
	d.Flag("--color[=WHEN], --colour[=WHEN]", "highlight as GREP_COLORS says: always, never or auto").Func(c.setColor)
	d.Flag("--line-buffered", "write each line at once").On(&c.lineBuffered)
	d.Flag("-V", "print the version").On(&c.version)
}

func (c *grep) declareFiles(d *command.Decl) {
	command.Set(d.Flag("-r, --recursive", "search directories"), &c.directories, actionRecurse)
	command.Set(d.Flag("-R, --dereference-recursive", "the same, and follow all links"), &c.directories, actionRecurse).
		On(&c.followLinks)
	d.Flag("-d, --directories=ACTION", "read, recurse or skip").Func(c.setDirectories)
	d.Flag("-D, --devices=ACTION", "read or skip").Func(c.setDevices)
	d.Flag("--include=GLOB", "search only the files that match GLOB").Func(c.fileRules.adder(includeGlob))
	d.Flag("--exclude=GLOB", "skip the files that match GLOB").Func(c.fileRules.adder(excludeGlob))
	d.Flag("--exclude-from=FILE", "skip the files that match a line of FILE").Func(c.fileRules.adder(excludeFrom))
	d.Flag("--exclude-dir=GLOB", "skip the directories that match GLOB").Func(c.dirRules.adder(excludeDir))
	d.Flag("--binary-files=TYPE", "take binary files as binary, text or without-match").Func(c.setBinary)
	command.Set(d.Flag("-a, --text", "take binary files as text"), &c.binary, binaryAsText)
	command.Set(d.Flag("-I", "take binary files as without a match"), &c.binary, binaryNoMatch)
	d.Flag("-U, --binary", "keep carriage returns, as is always done")
	d.Flag("-u, --unix-byte-offsets", "obsolete").On(&c.obsoleteFlag)
}

func (c *grep) setSyntax(syntax regex.Syntax) func(string) error {
	return func(string) error {
		if c.syntaxChosen && c.regex.Syntax != syntax {
			return errors.New("conflicting matchers specified")
		}
		c.regex.Syntax, c.syntaxChosen = syntax, true
		return nil
	}
}

func (c *grep) addSource(file bool) func(string) error {
	return func(value string) error {
		c.sources = append(c.sources, patternSource{value, file})
		return nil
	}
}

// parseCount reads a decimal number. One that is too large becomes the largest.
func parseCount(value string) (int64, bool) {
	n, err := strconv.ParseInt(strings.TrimLeft(value, " \t"), 10, 64)
	return n, err == nil || errors.Is(err, strconv.ErrRange)
}

func (c *grep) setLimit(value string) error {
	n, ok := parseCount(value)
	if !ok {
		return errors.New("invalid max count")
	}
	if c.limit = n; n < 0 {
		c.limit = math.MaxInt64
	}
	return nil
}

func setContext(lines *int) func(string) error {
	return func(value string) error {
		n, ok := parseCount(value)
		if !ok || n < 0 {
			return errors.New(value + ": invalid context length argument")
		}
		*lines = int(min(n, math.MaxInt32))
		return nil
	}
}

func (c *grep) setColor(when string) error {
	switch strings.ToLower(when) {
	case "always", "yes", "force":
		c.color = true
	case "never", "no", "none", "", "auto", "tty", "if-tty":
		c.color = false
	default:
		return command.Usagef("invalid argument %s for '--color'", command.QuoteValue(when))
	}
	return nil
}

func (c *grep) setDirectories(value string) error {
	choice, err := command.Choose("--directories", value, "read", "recurse", "skip")
	c.directories = action(choice)
	return err
}

func (c *grep) setDevices(value string) error {
	switch value {
	case "read":
		c.devices = actionRead
	case "skip":
		c.devices = actionSkip
	default:
		return errors.New("unknown devices method")
	}
	return nil
}

func (c *grep) setBinary(value string) error {
	switch value {
	case "binary":
		c.binary = binaryReport
	case "text":
		c.binary = binaryAsText
	case "without-match":
		c.binary = binaryNoMatch
	default:
		return errors.New("unknown binary-files type")
	}
	return nil
}

func (c *grep) Run(p *command.Proc) error {
	if c.version {
		return p.Invoke(c, []string{"--version"})
	}
	p.Name = "grep"
	if c.obsoleteFlag {
		p.Warn("warning: --unix-byte-offsets (-u) is obsolete")
	}
	patterns, err := c.readPatterns(p)
	if err != nil {
		return err
	}
	if err := c.fileRules.load(p); err != nil {
		return err
	}
	selectsNothing := c.limit == 0 || len(patterns.texts) == 0 && !c.invert ||
		c.invert && !c.regex.Word && !c.regex.Whole && len(patterns.texts) == 1 && patterns.texts[0] == ""
	if selectsNothing && (c.list != listNonMatching || c.quiet) {
		return command.Exit(1)
	}
	c.regex.Bytes, c.regex.ASCIIClasses = !p.UTF8(), c.regex.Syntax == regex.Perl
	re, err := patterns.compile(c.regex)
	if err != nil {
		return err
	}
	for _, warning := range re.Warnings() {
		p.Warn("warning: " + warning)
	}
	s := newSearch(c, p, re)
	s.operands()
	if p.Status == 0 && !s.found {
		p.Status = 1
	}
	return nil
}
