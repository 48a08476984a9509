package changes

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Format is a set of ways to print changes.
type Format uint16

// The formats.
const (
	Patch Format = 1 << iota
	Raw
	Stat
	ShortStat
	NumStat
	Summary
	NameOnly
	NameStatus
	Check
	// NoOutput is -s.
	NoOutput
)

// Detection says how hard to look for the origins of new files.
type Detection uint8

// The degrees of detection. The zero one leaves it to the configuration.
const (
	NoRenames Detection = iota + 1
	Renames
	Copies
	CopiesHarder
)

// Options are the flags that diff, log, show and stash show share.
type Options struct {
	// Format is zero if no flag chose one.
	Format Format
	Detect Detection
	// Abbrev is the value of --abbrev, or zero.
	Abbrev          int
	Quiet, ExitCode bool
	// NulTerminated is -z.
	NulTerminated bool
	// Plumbing disregards the diff.* settings, and prints raw IDs in full.
	Plumbing bool
	// External says that git would run diff.external, as git diff alone does.
	External bool

	declared                              bool // the command has these options as flags
	lines                                 diff.Options
	hasContext, hasAlgorithm              bool
	hasGap, hasHeuristic, hasRelative     bool
	noExternal, noTextconv                bool
	minScore, renameLimit, rawAbbrev      int
	filter                                string
	pickaxe                               pickaxe
	statWidth, nameWidth, statCount       int
	barWidth                              int
	prefixes                              [2]string
	hasPrefix, mnemonic, bareBlanks       bool
	reverse, text, fullIndex, binary      bool
	compactSummary, omitDeleted, wholeFns bool
	relative                              bool
	relativeTo, ignoreSubmodules          string
	words                                 wordStyle
	wordPattern, orderFile                string
	submoduleFormat, ignoreByDefault      string
}

// Declare declares the flags.
func (o *Options) Declare(d *command.Decl) {
	o.declared = true
	o.declareFormats(d)
	o.declareLines(d)
	o.declareSelection(d)
	o.prefixes = [2]string{"a/", "b/"}
	d.Flag("--src-prefix=TEXT", "put TEXT before old names").String(&o.prefixes[0]).On(&o.hasPrefix)
	d.Flag("--dst-prefix=TEXT", "put TEXT before new names").String(&o.prefixes[1]).On(&o.hasPrefix)
	command.Set(d.Flag("--no-prefix", "put nothing before names").On(&o.hasPrefix), &o.prefixes, [2]string{})
	d.Flag("--full-index", "print whole IDs in a patch").On(&o.fullIndex)
	cli.DeclareAbbrev(d, &o.Abbrev)
	command.Set(d.Flag("--no-abbrev", "print whole IDs"), &o.Abbrev, repo.HexSize)
	d.Flag("-z", "end names with NUL, and do not quote them").On(&o.NulTerminated)
	d.Flag("-R", "swap the two sides").On(&o.reverse)
	d.Flag("-a, --text", "treat all files as text").On(&o.text)
	d.Flag("-D, --irreversible-delete", "leave out the lines of deleted files").On(&o.omitDeleted)
	d.Flag("--exit-code", "exit 1 if there are changes").On(&o.ExitCode)
	d.Flag("--quiet", "the same, and print no changes").On(&o.Quiet).On(&o.ExitCode)
	d.Flag("--no-ext-diff", "do not warn that an external diff is not run").On(&o.noExternal)
	d.Flag("--no-textconv", "do not warn that a textconv is not run").On(&o.noTextconv)
	d.Flag("--color-moved[=MODE], --no-color-moved, --ws-error-highlight=KIND", "do nothing, as nothing is coloured")
	cli.DeclareColor(d)
	d.Flag("--color-words[=REGEX]", "").Unsupported("use --word-diff")
	d.Flag("--dirstat[=HOW]", "").Unsupported("use --numstat")
	d.Flag("--output=FILE", "").Unsupported("redirect the output")
	d.Flag("-B[N], --break-rewrites[=N], --ext-diff, --textconv, --submodule[=FORMAT]", "").Unsupported("leave the option out")
}

func (o *Options) declareFormats(d *command.Decl) {
	format := func(spelling, help string, f Format) *command.Flag {
		return d.Flag(spelling, help).Do(func() { o.Format |= f })
	}
	patch := func() { o.Format = o.Format&^NoOutput | Patch }
	d.Flag("-p, -u, --patch", "print a patch").Do(patch)
	d.Flag("-U[N], --unified[=N]", "print a patch with N lines of context").Do(patch).Func(func(n string) (err error) {
		if o.hasContext = n != ""; o.hasContext {
			if o.lines.Context, err = strconv.Atoi(n); err != nil || o.lines.Context < 0 {
				return command.Usagef("--unified expects a numerical value")
			}
		}
		return nil
	})
	d.Flag("--binary", "print a patch, and fail if a binary file has changed").Do(patch).On(&o.binary)
	format("-s, --no-patch", "print no changes", NoOutput)
	format("--raw", "print modes and IDs", Raw)
	format("--stat[=WIDTH[,NAME_WIDTH[,COUNT]]]", "print a histogram", Stat).Func(func(value string) error {
		fields := []*int{&o.statWidth, &o.nameWidth, &o.statCount}
		for i, field := range strings.SplitN(value, ",", len(fields)) {
			if n, err := strconv.Atoi(field); err == nil {
				*fields[i] = n
			} else if field != "" {
				return command.Usagef("invalid --stat value: %s", value)
			}
		}
		return nil
	})
	format("--stat-width=N", "the same, N columns wide", Stat).Int(&o.statWidth, 0, "width")
	format("--stat-name-width=N", "the same, with N columns for names", Stat).Int(&o.nameWidth, 0, "width")
	format("--stat-graph-width=N", "the same, with N columns for bars", Stat).Int(&o.barWidth, 0, "width")
	format("--stat-count=N", "the same, of the first N files", Stat).Int(&o.statCount, 0, "count")
	format("--compact-summary", "the same, marking new and deleted files", Stat).On(&o.compactSummary)
	format("--patch-with-stat", "-p --stat", Patch|Stat)
	format("--shortstat", "print only the totals", ShortStat)
	format("--numstat", "print the counts of each file", NumStat)
	format("--summary", "list creations, deletions, renames and changes of mode", Summary)
	format("--name-only", "print only names", NameOnly)
	format("--name-status", "print only names and kinds of change", NameStatus)
	format("--check", "report new faults of white space, and conflict markers", Check)
	d.Flag("--word-diff[=MODE]", "compare words: plain, porcelain or none").Func(o.setWordStyle)
	d.Flag("--word-diff-regex=REGEX", "the same, and say what a word is").String(&o.wordPattern).Do(func() { o.words = max(o.words, plainWords) })
}

func (o *Options) declareLines(d *command.Decl) {
	ignore := &o.lines.Ignore
	d.Flag("-w, --ignore-all-space", "ignore white space").On(&ignore.AllSpace)
	d.Flag("-b, --ignore-space-change", "ignore its amount").On(&ignore.SpaceChange)
	d.Flag("--ignore-space-at-eol", "ignore it at the end of a line").On(&ignore.TrailingSpace)
	d.Flag("--ignore-cr-at-eol", "ignore a carriage return there").On(&ignore.TrailingCR)
	d.Flag("--ignore-blank-lines", "ignore blank lines that come or go").Do(func() {
		o.lines.Trivial = func(line []byte) bool { return len(line) <= 1 || o.ignoresSpace() && isBlank(line) }
	})
	d.Flag("-W, --function-context", "show whole functions as context").On(&o.wholeFns)
	d.Flag("--inter-hunk-context=N", "join hunks up to N lines apart").Int(&o.lines.InterHunkContext, 0, "number").On(&o.hasGap)
	d.Flag("--indent-heuristic", "place hunks by indentation, as by default").Off(&o.lines.NoIndentHeuristic).On(&o.hasHeuristic)
	d.Flag("--no-indent-heuristic", "do not").On(&o.lines.NoIndentHeuristic).On(&o.hasHeuristic)
	d.Flag("--diff-algorithm=NAME", "myers, minimal, patience or histogram").Func(o.setAlgorithm)
	d.Flag("--minimal", "find the smallest diff").On(&o.lines.Minimal)
	command.Set(d.Flag("--patience", "use that algorithm").On(&o.hasAlgorithm), &o.lines.Algorithm, diff.Patience)
	command.Set(d.Flag("--histogram", "use that algorithm").On(&o.hasAlgorithm), &o.lines.Algorithm, diff.Histogram)
}

func (o *Options) declareSelection(d *command.Decl) {
	d.Flag("-M[N], --find-renames[=N]", "find renames of files that are N alike").Func(o.SetRenames)
	d.Flag("-C[N], --find-copies[=N]", "find copies of changed files too").Func(func(score string) error {
		detect := min(max(o.Detect+1, Copies), CopiesHarder)
		err := o.SetRenames(score)
		o.Detect = detect
		return err
	})
	command.Set(d.Flag("--find-copies-harder", "and of unchanged ones"), &o.Detect, CopiesHarder)
	command.Set(d.Flag("--no-renames", "find neither"), &o.Detect, NoRenames)
	d.Flag("-l N", "compare no more than N files with each other").Int(&o.renameLimit, 0, "number")
	d.Flag("--diff-filter=LETTERS", "keep these kinds of change, or in lower case drop them").Func(func(letters string) error {
		if o.filter += letters; strings.Trim(strings.ToUpper(letters), "ACDMRTUXB") != "" {
			return command.Usagef("unknown change class in --diff-filter=%s", letters)
		}
		return nil
	})
	d.Flag("-S TEXT", "keep files in which the count of TEXT changes").String(&o.pickaxe.text)
	d.Flag("-G REGEX", "keep files in which a changed line matches").String(&o.pickaxe.text).On(&o.pickaxe.inLines)
	d.Flag("--pickaxe-regex", "take the TEXT of -S as a regular expression").On(&o.pickaxe.isRegex)
	d.Flag("--pickaxe-all", "keep all files if any is kept").On(&o.pickaxe.all)
	d.Flag("--relative[=DIR]", "keep to this directory, and name files from it").On(&o.relative).String(&o.relativeTo).On(&o.hasRelative)
	d.Flag("--no-relative", "do not").Off(&o.relative).On(&o.hasRelative)
	o.DeclareSubmodules(d)
}

// DeclareSubmodules declares --ignore-submodules alone.
func (o *Options) DeclareSubmodules(d *command.Decl) {
	d.Flag("--ignore-submodules[=WHEN]", "none, untracked, dirty or all").Func(func(when string) error {
		if o.ignoreSubmodules = when; when == "" {
			o.ignoreSubmodules = "all"
		}
		_, err := command.Choose("--ignore-submodules", o.ignoreSubmodules, "none", "untracked", "dirty", "all")
		return err
	})
}

// SetRenames applies -M with a score such as "", "5" or "50%".
func (o *Options) SetRenames(score string) error {
	if o.Detect != CopiesHarder {
		o.Detect = Renames
	}
	digits, percent := strings.CutSuffix(score, "%")
	if !percent && !strings.Contains(digits, ".") {
		digits = "0." + digits
	}
	n, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return command.Usagef("invalid similarity: %s", score)
	}
	if percent {
		n /= 100
	}
	o.minScore = int(min(n, 1)*maxScore + 1e-6)
	return nil
}

func (o *Options) setAlgorithm(name string) error {
	at, err := command.Choose("--diff-algorithm", strings.ToLower(name), "default", "myers", "minimal", "patience", "histogram")
	if err == nil {
		o.lines.Algorithm = [...]diff.Algorithm{diff.Git, diff.Git, diff.Git, diff.Patience, diff.Histogram}[at]
		o.hasAlgorithm, o.lines.Minimal = true, at == 2
	}
	return err
}

func (o *Options) ignoresSpace() bool { return o.lines.Ignore != diff.Ignore{} }

// Filters reports whether -S, -G or --diff-filter can drop changes, and so commits from a log.
func (o *Options) Filters() bool { return o.pickaxe.text != "" || o.filter != "" }

// ConfigureStatus applies the settings that status has of its own.
func (o *Options) ConfigureStatus(config *repo.Config) {
	o.renameLimit = config.Int("status.renamelimit", 0)
	if o.Detect == 0 && config.Lookup("status.renames") != nil {
		o.Detect = configuredDetection(config, "status.renames", true)
	}
}

func configuredDetection(config *repo.Config, key string, byDefault bool) Detection {
	switch {
	case strings.HasPrefix(strings.ToLower(config.String(key)), "cop"):
		return Copies
	case config.Bool(key, byDefault):
		return Renames
	}
	return NoRenames
}

// NameSides gives the prefixes that diff.mnemonicPrefix asks for, such as "i/" and "w/".
func (o *Options) NameSides(before, after string) {
	if o.reverse {
		before, after = after, before
	}
	if o.mnemonic {
		o.prefixes = [2]string{before, after}
	}
}

// IgnoresSubmodules reports whether --ignore-submodules was given.
func (o *Options) IgnoresSubmodules() bool { return o.ignoreSubmodules != "" }

// IgnoreCase makes -S and -G ignore case, as log's -i does.
func (o *Options) IgnoreCase() { o.pickaxe.fold = true }

// settle fills in what the flags left open.
func (o *Options) settle(r *repo.Repo) {
	config := r.Config
	if o.Plumbing {
		config = new(repo.Config)
	}
	if !o.hasContext {
		o.lines.Context = max(config.Int("diff.context", 3), 0)
	}
	if name := config.String("diff.algorithm"); !o.hasAlgorithm && (name == "" || o.setAlgorithm(name) != nil) {
		o.lines.Algorithm = diff.Git
	}
	if !o.hasGap {
		o.lines.InterHunkContext = max(config.Int("diff.interhunkcontext", 0), 0)
	}
	if !o.hasHeuristic {
		o.lines.NoIndentHeuristic = !r.Config.Bool("diff.indentheuristic", true)
	}
	o.bareBlanks = r.Config.Bool("diff.suppressblankempty", false)
	o.barWidth = cmp.Or(o.barWidth, config.Int("diff.statgraphwidth", 0))
	o.orderFile, o.submoduleFormat = r.Config.ExpandHome(config.String("diff.orderfile")), config.String("diff.submodule")
	if !o.hasPrefix {
		if o.prefixes = [2]string{"a/", "b/"}; config.Bool("diff.noprefix", false) {
			o.prefixes = [2]string{}
		} else {
			o.mnemonic = config.Bool("diff.mnemonicprefix", false)
		}
	}
	if o.reverse {
		o.prefixes = [2]string{o.prefixes[1], o.prefixes[0]}
	}
	if o.Detect == 0 {
		o.Detect = configuredDetection(config, "diff.renames", !o.Plumbing)
	}
	o.minScore = cmp.Or(o.minScore, maxScore/2)
	o.renameLimit = cmp.Or(o.renameLimit, r.Config.Int("diff.renamelimit", 1000))
	o.ignoreByDefault = config.String("diff.ignoresubmodules")
	// A command that prints no diff of its own compares whole trees.
	if o.relative || !o.hasRelative && o.declared && config.Bool("diff.relative", false) {
		o.relativeTo = cmp.Or(o.relativeTo, r.Prefix)
	} else {
		o.relativeTo = ""
	}
	if o.Plumbing && o.Abbrev == 0 {
		o.rawAbbrev = repo.HexSize
	}
	exclusive := o.Format & (NameOnly | NameStatus | Check | NoOutput)
	if exclusive&(exclusive-1) != 0 {
		repo.Dief("options '--name-only', '--name-status', '--check', and '-s' cannot be used together")
	}
	if o.Format = cmp.Or(exclusive, o.Format); o.Quiet {
		o.Format = NoOutput
	}
}
