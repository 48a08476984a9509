package rg

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

func (c *rg) Declare(d *command.Decl) {
	c.limit, c.maxDepth, c.maxSize = math.MaxInt64, math.MaxInt64, math.MaxInt64
	c.groupSeparator, c.matchSeparator, c.contextSeparator, c.encoding = "--", ":", "-", "auto"
	d.Usage("[OPTION]... PATTERN [PATH]...", "Print the lines that match PATTERN, in the files below each PATH.")
	d.Note("This is ripgrep 13 as it behaves when its output is not a terminal. It skips hidden and binary files, and " +
		"those that .gitignore, .ignore or .rgignore name. With no PATH it searches standard input if that is a " +
		"pipe or a file, and otherwise the current directory.")
	d.Note("Directories are searched in the order of their names, where ripgrep's order varies from run to run. " +
		"With -U and -r it prints only the lines that match, without the stray ones that ripgrep 13 adds. " +
		"With -U, -c and -v it counts the lines that -U -v prints, where ripgrep 13 may print no count. " +
		"Errors in the options are worded as GNU's tools word them.")
	d.FailureStatus(2)
	d.WholeNames()
	d.Rewrite(c.dropEqualsSigns)
	c.declareMatching(d)
	c.declareReports(d)
	c.declareLayout(d)
	c.declareFiles(d)
	c.declareIgnoring(d)
	c.declareOthers(d)
}

// toggle declares an option and the one that undoes it.
func toggle(d *command.Decl, b *bool, on, off, help string) {
	d.Flag(on, help).On(b)
	d.Flag(off, "undo that").Off(b)
}

func (c *rg) declareMatching(d *command.Decl) {
	o := &c.regex
	d.Flag("-e, --regexp=PATTERN", "match PATTERN; may repeat").Strings(&c.patterns)
	d.Flag("-f, --file=FILE", "take patterns from FILE, one a line").Strings(&c.patternFiles)
	toggle(d, &c.fixed, "-F, --fixed-strings", "--no-fixed-strings", "patterns are plain strings")
	d.Flag("-i, --ignore-case", "let letters match in either case").On(&o.IgnoreCase).Off(&o.SmartCase)
	d.Flag("-S, --smart-case", "the same, if the pattern is all in lower case").On(&o.SmartCase).Off(&o.IgnoreCase)
	d.Flag("-s, --case-sensitive", "undo -i and -S").Off(&o.IgnoreCase).Off(&o.SmartCase)
	d.Flag("-w, --word-regexp", "match only whole words").On(&o.Word).Off(&o.Whole)
	d.Flag("-x, --line-regexp", "match only whole lines").On(&o.Whole).Off(&o.Word)
	d.Flag("-v, --invert-match", "select the lines that do not match").On(&c.invert)
	d.Flag("-m, --max-count=NUM", "stop a file after NUM selected lines").Func(number(&c.limit))
	toggle(d, &o.Multiline, "-U, --multiline", "--no-multiline", "let a match span lines")
	toggle(d, &o.DotAll, "--multiline-dotall", "--no-multiline-dotall", "with -U, let . match a newline")
	command.Set(d.Flag("-P, --pcre2", "use Perl's syntax, with look-around and back-references"), &c.engine, enginePCRE)
	command.Set(d.Flag("--auto-hybrid-regex", "use it where the pattern needs it"), &c.engine, engineAuto)
	command.Set(d.Flag("--no-pcre2, --no-auto-hybrid-regex", "undo those"), &c.engine, engineDefault)
	d.Flag("--engine=ENGINE", "default, pcre2 or auto").Func(choice(&c.engine, "default", "pcre2", "auto"))
	toggle(d, &o.Bytes, "--no-unicode, --no-pcre2-unicode", "--unicode, --pcre2-unicode", "take each byte as a character")
	toggle(d, &o.CRLF, "--crlf", "--no-crlf", "let $ match before a carriage return")
	d.Flag("--null-data", "lines end with NUL").On(&o.NulLines)
	d.Flag("-E, --encoding=NAME", "read files as utf-8, utf-16le, utf-16be, latin1, none or auto").String(&c.encoding)
	command.Set(d.Flag("--no-encoding", "undo that"), &c.encoding, "auto")
	command.Set(d.Flag("-a, --text", "take binary files as text"), &c.binary, binaryAsText)
	command.Set(d.Flag("--binary", "search binary files, and only say that they match"), &c.binary, binaryReport)
	command.Set(d.Flag("--no-text, --no-binary", "undo those"), &c.binary, binarySkip)
}

func (c *rg) declareReports(d *command.Decl) {
	command.Set(d.Flag("-c, --count", "print how many lines each file has selected"), &c.counting, reportLineCount)
	command.Set(d.Flag("--count-matches", "print how many matches it has"), &c.counting, reportMatchCount)
	d.Flag("--include-zero", "also print a count of 0").On(&c.includeZero)
	command.Set(d.Flag("-l, --files-with-matches", "list the files with a selected line"), &c.listing, reportMatching)
	command.Set(d.Flag("--files-without-match", "list the files with none"), &c.listing, reportNonMatching)
	d.Flag("--files", "list the files that would be searched; takes no PATTERN").On(&c.listFiles)
	d.Flag("-q, --quiet", "print nothing, and end at the first match").On(&c.quiet)
	toggle(d, &c.json, "--json", "--no-json", "print the results as lines of JSON")
	toggle(d, &c.stats, "--stats", "--no-stats", "print totals at the end")
	toggle(d, &c.silent, "--no-messages", "--messages", "do not report files that cannot be read")
}

func (c *rg) declareLayout(d *command.Decl) {
	command.Set(d.Flag("-n, --line-number", "print each line's number"), &c.numbers, yes)
	command.Set(d.Flag("-N, --no-line-number", "do not"), &c.numbers, no)
	command.Set(d.Flag("--column", "print the column of the first match too"), &c.columns, yes)
	command.Set(d.Flag("--no-column", "do not"), &c.columns, no)
	command.Set(d.Flag("-H, --with-filename", "always print file names"), &c.names, yes)
	command.Set(d.Flag("-I, --no-filename", "never print them"), &c.names, no)
	command.Set(d.Flag("--heading", "print a file's name once, above its lines"), &c.heading, yes)
	command.Set(d.Flag("--no-heading", "print it on each line"), &c.heading, no)
	d.Flag("-b, --byte-offset", "print each line's offset").On(&c.offsets)
	d.Flag("-o, --only-matching", "print each match in place of its line").On(&c.onlyMatching)
	d.Flag("-r, --replace=TEXT", "print TEXT for each match, with $1 or $name for a group").String(&c.template).On(&c.replace)
	d.Flag("--vimgrep", "print a line for each match, with its file, line and column").On(&c.vimgrep)
	d.Flag("-p, --pretty", "short for --heading -n, with colour if $TERM allows").On(&c.pretty)
	d.Flag("-A, --after-context=NUM", "print NUM lines after each selected one").Func(number(&c.after)).Do(c.oneSided)
	d.Flag("-B, --before-context=NUM", "print NUM lines before it").Func(number(&c.before)).Do(c.oneSided)
	d.Flag("-C, --context=NUM", "print NUM lines on both sides").Func(number(&c.context)).Off(&c.passThrough).
		Do(func() { c.before, c.after = 0, 0 })
	d.Flag("--passthru, --passthrough", "print all lines").On(&c.passThrough).
		Do(func() { c.before, c.after, c.context = 0, 0, 0 })
	d.Flag("--context-separator=SEP", "print SEP between groups of lines").String(&c.groupSeparator).Off(&c.noGroupSeparator)
	d.Flag("--no-context-separator", "print nothing there").On(&c.noGroupSeparator)
	d.Flag("--field-match-separator=SEP", "print SEP for the : after a name or number").String(&c.matchSeparator)
	d.Flag("--field-context-separator=SEP", "print SEP for the - of context").String(&c.contextSeparator)
	d.Flag("--path-separator=CHAR", "print CHAR for each / in a name").String(&c.pathSeparator)
	d.Flag("-0, --null", "put NUL after each file name").On(&c.nulNames)
	d.Flag("-M, --max-columns=NUM", "omit lines of more than NUM bytes").Func(number(&c.maxColumns))
	toggle(d, &c.preview, "--max-columns-preview", "--no-max-columns-preview", "print the start of those")
	toggle(d, &c.trim, "--trim", "--no-trim", "drop the blanks that start a line")
	d.Flag("--color=WHEN", "auto, never, always or ansi").Func(choice(&c.color, "auto", "never", "always", "ansi"))
	d.Flag("--colors=SPEC", "set a colour, as in match:fg:blue").Strings(&c.colorSpecs)
	toggle(d, &c.lineBuffered, "--line-buffered", "--no-line-buffered, --block-buffered", "write each line at once")
}

func (c *rg) oneSided() { c.context, c.passThrough = 0, false }

func (c *rg) declareFiles(d *command.Decl) {
	orders := []string{"none", "path", "modified", "accessed", "created"}
	d.Flag("-g, --glob=GLOB", "search only what matches GLOB, or with ! skip it").Strings(&c.globs)
	d.Flag("--iglob=GLOB", "the same in either case").Strings(&c.foldedGlobs)
	toggle(d, &c.foldGlobs, "--glob-case-insensitive", "--no-glob-case-insensitive", "take each -g as --iglob")
	d.Flag("-t, --type=TYPE", "search only files of TYPE").Strings(&c.wantedTypes)
	d.Flag("-T, --type-not=TYPE", "skip files of TYPE").Strings(&c.unwantedTypes)
	d.Flag("--type-add=NAME:GLOB", "add to a type; NAME:include:TYPES adds other types").Strings(&c.addedTypes)
	d.Flag("--type-clear=TYPE", "empty a type").Strings(&c.clearedTypes)
	d.Flag("--type-list", "list the types").On(&c.listTypes)
	toggle(d, &c.hidden, "-., --hidden", "--no-hidden", "search hidden files")
	toggle(d, &c.followLinks, "-L, --follow", "--no-follow", "follow symbolic links")
	toggle(d, &c.oneFileSystem, "--one-file-system", "--no-one-file-system", "stay on each PATH's mount")
	d.Flag("--max-depth=NUM, --maxdepth=NUM", "descend at most NUM levels").Func(number(&c.maxDepth))
	d.Flag("--max-filesize=SIZE", "skip larger files; SIZE may end in K, M or G").Func(size(&c.maxSize))
	d.Flag("--sort=KEY", "order files by path, modified, accessed or none").Func(choice(&c.order, orders...)).Off(&c.reverse)
	d.Flag("--sortr=KEY", "the same in reverse").Func(choice(&c.order, orders...)).On(&c.reverse)
	command.Set(d.Flag("--sort-files", "short for --sort=path"), &c.order, byPath)
	command.Set(d.Flag("--no-sort-files", "undo that"), &c.order, anyOrder)
}

func (c *rg) declareIgnoring(d *command.Decl) {
	n := &c.noIgnore
	d.Flag("-u, --unrestricted", "--no-ignore; twice adds --hidden, and three times --binary").Do(func() { c.unrestricted++ })
	toggle(d, &n.all, "--no-ignore", "--ignore", "read no ignore file but --ignore-file's")
	toggle(d, &n.dot, "--no-ignore-dot", "--ignore-dot", "do not read .ignore and .rgignore")
	toggle(d, &n.git, "--no-ignore-vcs", "--ignore-vcs", "do not read git's ignore files")
	toggle(d, &n.exclude, "--no-ignore-exclude", "--ignore-exclude", "do not read .git/info/exclude")
	toggle(d, &n.global, "--no-ignore-global", "--ignore-global", "do not read git's global ignore file")
	toggle(d, &n.parents, "--no-ignore-parent", "--ignore-parent", "do not read those above each PATH")
	toggle(d, &n.named, "--no-ignore-files", "--ignore-files", "do not read --ignore-file's")
	toggle(d, &n.messages, "--no-ignore-messages", "--ignore-messages", "do not report faults in ignore files")
	toggle(d, &c.gitAnywhere, "--no-require-git", "--require-git", "obey git's files outside a repository too")
	d.Flag("--ignore-file=FILE", "take more rules from FILE").Strings(&c.ignoreFiles)
	toggle(d, &c.foldIgnores, "--ignore-file-case-insensitive", "--no-ignore-file-case-insensitive", "match rules in either case")
}

func (c *rg) declareOthers(d *command.Decl) {
	var unused int64
	d.Flag("--no-config", "do not read the options in $RIPGREP_CONFIG_PATH").On(&c.noConfig)
	d.Flag("-j, --threads=NUM", "with 1, search directories in their own order").Func(number(&c.threads))
	command.Set(d.Flag("--mmap", "look for binary data only at the start and in the lines printed"), &c.mapping, yes)
	command.Set(d.Flag("--no-mmap", "look everywhere"), &c.mapping, no)
	d.Flag("--dfa-size-limit=SIZE, --regex-size-limit=SIZE", "the limits are fixed").Func(size(&unused))
	d.Flag("--no-pre, --no-search-zip, --no-block-buffered", "the default")
	d.Flag("--pre=COMMAND, --pre-glob=GLOB", "").Unsupported("pipe the command's output into rg")
	d.Flag("-z, --search-zip", "").Unsupported("use zcat FILE | rg PATTERN")
	d.Flag("--debug, --trace", "").Unsupported("compare rg --files with rg --files -uu to see what is skipped")
	d.Flag("--pcre2-version", "").Unsupported("-P is always available")
	command.Set(d.Flag("-h", "print this help"), &c.about, "--help")
	command.Set(d.Flag("-V", "print the version"), &c.about, "--version")
}

// dropEqualsSigns turns -A=3 into -A3, and keeps the arguments for a second parse.
func (c *rg) dropEqualsSigns(args []string) []string {
	c.args = args
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		switch arg := args[i]; {
		case arg == "-e" || arg == "--regexp" || arg == "-r" || arg == "--replace":
			i++
		case len(arg) > 3 && arg[0] == '-' && arg[2] == '=' && strings.ContainsAny(arg[1:2], "ABCEMTefgjmrt"):
			args[i] = arg[:2] + arg[3:]
		}
	}
	return args
}

func number(n *int64) func(string) error {
	return func(value string) error {
		v, err := strconv.ParseUint(value, 10, 64)
		if err != nil {
			return errors.New("invalid number: " + command.QuoteValue(value))
		}
		*n = int64(min(v, math.MaxInt64))
		return nil
	}
}

func size(n *int64) func(string) error {
	return func(value string) (err error) {
		if suffix := strings.TrimLeft(value, "0123456789"); suffix == value || !slices.Contains([]string{"", "K", "M", "G"}, suffix) {
			return errors.New("invalid size " + command.QuoteValue(value) + ": it must be digits, then K, M, G or nothing")
		}
		*n, err = command.ParseSize(value, "size")
		return err
	}
}

// choice stores the index of the value among choices.
func choice[T ~uint8](target *T, choices ...string) func(string) error {
	return func(value string) error {
		i := slices.Index(choices, value)
		if i < 0 {
			return errors.New(command.QuoteValue(value) + " is not one of " + strings.Join(choices, ", "))
		}
		*target = T(i)
		return nil
	}
}

// unescape expands \t, \n, \r, \\ and \xHH in a separator.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	var out []byte
	for ; s != ""; s = s[1:] {
		c := s[0]
		if c == '\\' && len(s) > 1 {
			if i := strings.IndexByte(`tnr\`, s[1]); i >= 0 {
				c, s = "\t\n\r\\"[i], s[1:]
			} else if n, err := strconv.ParseUint(s[2:min(4, len(s))], 16, 8); s[1] == 'x' && len(s) > 3 && err == nil {
				c, s = byte(n), s[3:]
			}
		}
		out = append(out, c)
	}
	return string(out)
}
