package history

import (
	"bytes"
	"cmp"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// mergeStyle is how the changes of a merge are shown.
type mergeStyle uint8

const (
	defaultMerges mergeStyle = iota
	noMerges
	firstParent
	eachParent
	combinedMerges
	denseMerges
	configuredMerges // as log.diffMerges says
)

// diffs is the options that say which changes are shown with a commit.
type diffs struct {
	options changes.Options
	merges  mergeStyle
	// patchByDefault prints a patch unless another format is chosen, and patchMerges does for merges.
	patchByDefault, patchMerges bool
	follow, fullDiff, root      bool

	differ *changes.Differ
	// compares says that the changes of an ordinary commit are needed.
	compares bool
}

func (c *log) declareDiffs(d *command.Decl) {
	d.Flag("--follow", "follow one file through renames").On(&c.follow)
	d.Flag("--full-diff", "with paths, show the changes to other files too").On(&c.fullDiff)
	d.Flag("--root", "show the changes of a root commit, as by default").On(&c.root)
	command.Set(d.Flag("-m", "show a merge's changes from each parent"), &c.merges, configuredMerges).Off(&c.patchMerges)
	command.Set(d.Flag("-c", "show them from all parents at once"), &c.merges, combinedMerges).On(&c.patchByDefault)
	command.Set(d.Flag("--cc", "the same, less the hunks that take one side"), &c.merges, denseMerges).On(&c.patchByDefault)
	command.Set(d.Flag("--no-diff-merges", "do not show them"), &c.merges, noMerges)
	d.Flag("--diff-merges=HOW", "off, first-parent, separate, combined or dense-combined").Func(c.setMerges)
	c.options.Declare(d)
}

func (c *log) setMerges(how string) error {
	switch how {
	case "off", "none":
		c.merges = noMerges
	case "1", "first-parent":
		c.merges, c.selection.FullHistory = firstParent, true
	case "on", "m":
		c.merges = configuredMerges
	case "separate":
		c.merges, c.selection.FullHistory = eachParent, true
	case "c", "combined":
		c.merges = combinedMerges
	case "cc", "dense-combined":
		c.merges = denseMerges
	default:
		return command.Unsupported("--diff-merges="+how, "use --cc or -m")
	}
	c.patchMerges = c.merges != noMerges
	return nil
}

// openDiffs makes the Differ, and returns the paths that limit the walk.
func (c *log) openDiffs(byDefault mergeStyle) repo.Pathspec {
	r, s, options := c.repo, &c.selection, c.options
	paths := r.Pathspec(s.paths)
	if c.follow = c.follow || len(paths) == 1 && r.Config.Bool("log.follow", false); c.follow && len(paths) != 1 {
		repo.Dief("--follow requires exactly one pathspec")
	}
	if c.merges == configuredMerges {
		implied := c.patchMerges
		if c.setMerges(cmp.Or(r.Config.String("log.diffmerges"), "separate")) != nil {
			repo.DieOfSetting("log.diffMerges", "separate")
		}
		if c.patchMerges = c.patchMerges && implied; c.merges == configuredMerges {
			c.merges, s.FullHistory = eachParent, true
		}
	}
	if s.FirstParent && (c.merges == defaultMerges || c.merges == eachParent) {
		c.merges = firstParent
	}
	c.merges, c.root = cmp.Or(c.merges, byDefault), c.root || r.Config.Bool("log.showroot", true)
	if options.Quiet {
		options.Quiet, options.ExitCode, options.Format = false, false, changes.NoOutput
	}
	c.compares = c.patchByDefault || options.Format&^changes.NoOutput != 0 || options.Filters() || c.follow || options.ExitCode
	if c.patchByDefault || c.patchMerges || c.ranges != nil {
		options.Format = cmp.Or(options.Format, changes.Patch)
	}
	if c.ranges != nil && options.Format&^(changes.Patch|changes.NoOutput) != 0 {
		repo.Dief("-L does not yet support diff formats besides -p and -s")
	}
	if c.abbrev = cli.Abbrev(options.Abbrev); s.ignoreCase {
		options.IgnoreCase()
	}
	switch c.differ = changes.New(r, options, paths); {
	case c.follow:
		return nil
	case c.fullDiff:
		c.differ.Paths = nil
	}
	return paths
}

func (c *log) conclude() error {
	c.git.Status = c.differ.ExitStatus()
	return nil
}

func (c *log) lineEnd() byte {
	if c.options.NulTerminated {
		return 0
	}
	return '\n'
}

func (c *log) printsChanges() bool { return c.differ.Format&^changes.NoOutput != 0 }

// print prints a commit with its changes, unless those rule it out.
func (c *log) print(n *walk.Node, e *pretty.Entry) (shown bool) {
	c.differ.Indent = c.graph.Width()
	parents := e.Parents
	if c.fullDiff && c.walk.RewriteParents {
		parents = n.Parents
	}
	switch merge := len(parents) > 1; {
	case c.tracer != nil:
		if c.printEntry(n, e, repo.ID{}); c.printsChanges() {
			c.git.Out.Write(append([]byte{'\n'}, c.tracer.Patch(n.ID)...))
		}
		return true
	case !c.compares && !(merge && c.patchMerges) || merge && c.merges == noMerges || len(parents) == 0 && !c.root:
	case len(parents) == 0:
		shown = c.printAgainst(n, e, repo.ID{}, repo.ID{})
	case !merge || c.merges == firstParent:
		shown = c.printAgainst(n, e, c.repo.Commit(parents[0]).Tree, repo.ID{})
	case c.merges == eachParent:
		for _, id := range parents {
			shown = c.printAgainst(n, e, c.repo.Commit(id).Tree, id) || shown
		}
	default:
		c.printCombined(n, e, parents)
		return true
	}
	if shown || c.follow || c.options.Filters() {
		return shown
	}
	c.printEntry(n, e, repo.ID{})
	return true
}

// printAgainst prints a commit with its changes from a tree, if there are any.
func (c *log) printAgainst(n *walk.Node, e *pretty.Entry, tree, from repo.ID) bool {
	list := c.differ.Trees(tree, n.Tree)
	if c.follow && len(list) == 1 && list[0].Status == changes.Added {
		if origin, ok := c.differ.Origin(tree, n.Tree, c.differ.Paths[0].Text); ok {
			list[0], c.differ.Paths = origin, repo.LiteralPathspec(origin.Old.Path)
		}
	}
	if list = c.differ.Refine(list); len(list) == 0 {
		return false
	}
	c.printEntry(n, e, from)
	if c.printsChanges() && c.Style != pretty.Oneline && !c.Empty() {
		divider := "\n"
		if both := changes.Stat | changes.Patch; c.differ.Format&both == both {
			divider = "---\n"
		}
		_, _ = c.Write([]byte(divider))
	}
	c.differ.Write(c, list)
	return true
}

func (c *log) printCombined(n *walk.Node, e *pretty.Entry, parents []repo.ID) {
	if c.printEntry(n, e, repo.ID{}); !c.printsChanges() {
		return
	}
	if !c.Empty() {
		_, _ = c.Write([]byte{c.lineEnd()})
	}
	trees := make([]repo.ID, len(parents))
	for i, id := range parents {
		trees[i] = c.repo.Commit(id).Tree
	}
	c.differ.WriteMerge(c, trees, n.Tree, c.merges == denseMerges)
}

// Write prints whole lines beside the graph.
func (c *log) Write(text []byte) (int, error) {
	if c.graph == nil {
		return c.git.Out.Write(text)
	}
	for line := range bytes.Lines(text) {
		// Git forgets the graph before two lines of a combined diff.
		if !bytes.HasPrefix(line, []byte("mode ")) && string(line) != "Binary files differ\n" {
			c.buffer = c.graph.AppendPadding(c.buffer[:0])
			c.git.Out.Write(c.buffer)
		}
		c.git.Out.Write(line)
	}
	return len(text), nil
}

// patchID identifies what a commit changes, whatever the white space and the line numbers.
func patchID(d *changes.Differ, r *repo.Repo, commit *repo.Commit) string {
	var before repo.ID
	if len(commit.Parents) > 0 {
		before = r.Commit(commit.Parents[0]).Tree
	}
	var patch bytes.Buffer
	d.Write(&patch, d.Trees(before, commit.Tree))
	var essence, index []byte
	for line := range bytes.Lines(patch.Bytes()) {
		switch {
		case bytes.HasPrefix(line, []byte("index ")):
			index = line
		case bytes.HasPrefix(line, []byte("Binary ")):
			essence = append(essence, index...)
		case line[0] != '@' && line[0] != '\\':
			essence = append(essence, bytes.Join(bytes.Fields(line), nil)...)
		}
	}
	return repo.Hash(repo.TypeBlob, essence).String()
}

// plainDiffer compares without regard to the user's settings.
func plainDiffer(r *repo.Repo, paths repo.Pathspec) *changes.Differ {
	return changes.New(r, changes.Options{Format: changes.Patch, Plumbing: true}, paths)
}
