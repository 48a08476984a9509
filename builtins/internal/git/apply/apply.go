// Package apply holds git apply, which changes the work tree and never the index.
package apply

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the subcommand.
func Commands() []cli.Spec { return []cli.Spec{cli.Define[apply]("apply")} }

// apply applies patches: all or nothing, unless it may reject hunks.
type apply struct {
	format                                             changes.Format
	check, force, reverse, verbose, zero, loose, index bool
	allowEmpty, reject, recount                        bool
	strip                                              int
	directory, whitespace                              string
	filters                                            []filter

	g *cli.Git
	r *repo.Repo
	// results holds what the patches so far have made of each path.
	results map[string]result
	// faults counts the lines that have faults of white space, and fixed the added ones that were mended.
	faults, fixed int
}

type filter struct {
	pattern string
	include bool
}

// edit is the patch of one file. From is empty for a new file, and to for a deleted one.
type edit struct {
	*patchfile.File
	from, to, source string
	// hunkLines has the number of each hunk's first line in the patch.
	hunkLines []int
	// misfits are the indexes of the hunks that were rejected, and failed says that the whole edit was.
	misfits []int
	failed  bool
	rules   changes.SpaceRules
}

func (e *edit) name() string { return cmp.Or(e.to, e.from) }

func (c *apply) Declare(d *command.Decl) {
	c.strip = 1
	d.Usage("[OPTION]... [PATCH]...", "Apply patches to the work tree.")
	d.Flag("--check", "only see whether they apply").On(&c.check)
	d.Flag("--stat", "only print a histogram").Do(func() { c.format |= changes.Stat })
	d.Flag("--numstat", "only print counts").Do(func() { c.format |= changes.NumStat })
	d.Flag("--summary", "only list creations, deletions, renames and modes").Do(func() { c.format |= changes.Summary })
	d.Flag("--apply", "apply them even so").On(&c.force)
	d.Flag("-R, --reverse", "undo them").On(&c.reverse)
	d.Flag("-v, --verbose", "report progress").On(&c.verbose)
	d.Flag("-p N", "take N directories off each name").Int(&c.strip, 0, "number")
	d.Flag("--directory=DIR", "put DIR before each name").String(&c.directory)
	d.Flag("--include=GLOB", "patch these files").Func(c.addFilter(true))
	d.Flag("--exclude=GLOB", "skip these files").Func(c.addFilter(false))
	d.Flag("--unidiff-zero", "accept hunks without context").On(&c.zero)
	d.Flag("--ignore-whitespace, --ignore-space-change", "ignore the amount of white space in context").On(&c.loose)
	d.Flag("--whitespace=ACTION", "nowarn, warn, fix, error or error-all").String(&c.whitespace)
	d.Flag("--allow-empty", "accept input without a patch").On(&c.allowEmpty)
	d.Flag("-3, --3way, --index, --cached", "change the index, which needs a host rule").On(&c.index)
	d.Flag("--recount", "count the lines of each hunk, whatever its header says").On(&c.recount)
	d.Flag("--reject", "apply the hunks that fit, and leave the others in FILE.rej").On(&c.reject).On(&c.verbose)
	d.Flag("-C N", "").Unsupported("use patch")
	d.Note("Binary patches are not supported.")
}

func (c *apply) addFilter(include bool) func(string) error {
	return func(pattern string) error {
		c.filters = append(c.filters, filter{pattern, include})
		return nil
	}
}

func (c *apply) Run(g *cli.Git) error {
	if c.index && c.check {
		return command.Unsupported("checking a patch against the index", "use --check alone")
	}
	if c.index {
		return g.Refuse("git apply to the index")
	}
	c.g, c.results = g, map[string]result{}
	if c.r, _ = g.OptionalRepo(); c.r.WorkTree == "" {
		c.r.WorkTree = g.Getwd()
	}
	c.whitespace = cmp.Or(c.whitespace, c.r.Config.String("apply.whitespace"))
	if !slices.Contains([]string{"", "nowarn", "warn", "fix", "strip", "error", "error-all"}, c.whitespace) {
		g.Error("unrecognized whitespace option '" + c.whitespace + "'")
		return command.Exit(cli.StatusUsage)
	}
	c.loose = c.loose || c.r.Config.String("apply.ignorewhitespace") == "change"
	if len(g.Args) == 0 {
		g.Args = []string{"-"}
	}
	write := c.force || !c.check && c.format == 0
	if c.whitespace == "" && !write {
		c.whitespace = "nowarn"
	}
	var edits []edit
	for _, name := range g.Args {
		more, err := c.read(name)
		if err != nil {
			g.Error(err.Error())
			return command.Exit(cli.StatusFatal)
		}
		edits = append(edits, more...)
	}
	if (write && !c.barred() || c.check) && !c.tryAll(edits) && !c.reject {
		return command.Exit(1)
	}
	if write && !c.barred() {
		c.writeAll()
		if !c.reportWritten(edits) {
			return command.Exit(1)
		}
	}
	c.describe(edits)
	c.sumUpFaults(write)
	return nil
}

func (c *apply) read(name string) (edits []edit, err error) {
	in, err := c.g.OpenInput(name)
	var data []byte
	if err == nil {
		data, err = in.ReadAll()
	}
	if err != nil {
		return nil, errors.New("can't open patch '" + name + "': " + err.Error())
	}
	patch, err := patchfile.Parse(markBinaries(data), patchfile.Options{Format: patchfile.Unified, Recount: c.recount})
	for _, line := range patch.Uncounted {
		c.r.Warn("recount: unexpected line: " + string(line))
	}
	if err := checkLayout(data, patch); err != nil {
		return nil, err
	}
	if fault, ok := errors.AsType[*patchfile.SyntaxError](err); ok {
		return nil, fmt.Errorf("corrupt patch at line %d", blamedLine(data, fault))
	}
	if len(patch.Files) == 0 && !c.allowEmpty {
		return nil, errors.New(`No valid patches in input (allow with "--allow-empty")`)
	}
	for _, f := range patch.Files {
		if f.Git {
			heedModeLines(f)
		}
		if c.reverse {
			f.Old, f.New = f.New, f.Old
			for i, h := range f.Hunks {
				f.Hunks[i] = h.Reversed()
			}
		}
		e := edit{File: f, from: c.path(f, f.Old), to: c.path(f, f.New), source: cmp.Or(map[string]string{"-": "<stdin>"}[name], name)}
		if !f.Git && e.from != "" && e.to != "" { // a plain diff renames nothing
			if !strings.HasPrefix(e.to, e.from) {
				e.from = e.to
			}
			e.to = e.from
		}
		for i, number := 0, f.Line; i < len(f.Hunks); i++ {
			e.hunkLines, number = append(e.hunkLines, number), number+lineCount(f.Hunks[i])
		}
		if c.wants(e.name()) {
			c.checkSpace(&e)
			edits = append(edits, e)
		}
	}
	if c.reverse {
		slices.Reverse(edits)
	}
	return edits, nil
}

// blamedLine returns the line that git names for a fault. In a hunk that is longer than its header
// says, git reads on to the first line that no hunk could hold.
func blamedLine(data []byte, fault *patchfile.SyntaxError) int {
	number := 1
	for line := range bytes.Lines(data) {
		reached := fault.Text != "" && number >= fault.Line
		if !bytes.HasSuffix(line, []byte("\n")) || reached && strings.IndexByte(" +-\n\\", line[0]) < 0 {
			break
		}
		number++
	}
	return number
}

// markBinaries rewords git's "Binary files differ", which the parser would skip as other text.
func markBinaries(data []byte) []byte {
	marked := make([]byte, 0, len(data))
	afterIndex := false
	for line := range bytes.Lines(data) {
		if afterIndex && bytes.HasPrefix(line, []byte("Binary files ")) {
			line = []byte("GIT binary patch\n")
		}
		marked, afterIndex = append(marked, line...), bytes.HasPrefix(line, []byte("index "))
	}
	return marked
}

func (c *apply) path(f *patchfile.File, side patchfile.Side) string {
	if side.Name == "" || side.Presence == patchfile.Absent {
		return ""
	}
	name := patchfile.Strip(side.Name, c.strip)
	if name == "" && f.Git {
		repo.Dief("git diff header lacks filename information when removing %d leading pathname components", c.strip)
	}
	if name = cmp.Or(name, side.Name); c.directory != "" {
		name = strings.TrimSuffix(c.directory, "/") + "/" + name
	}
	if !f.Git {
		return c.r.Prefix + name
	}
	return name
}

func (c *apply) wants(path string) bool {
	if !strings.HasPrefix(path, c.r.Prefix) {
		return false
	}
	for _, f := range c.filters {
		if ignore.Wildmatch(f.pattern, path, 0) {
			return f.include
		}
	}
	return !slices.ContainsFunc(c.filters, func(f filter) bool { return f.include })
}

func modeOf(m abi.Mode) repo.Mode {
	if m == 0 {
		return 0
	}
	return repo.CanonicalMode(m)
}
