package work

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// lsFiles lists the files of the index, and others.
type lsFiles struct {
	cached, others, modified, deleted, ignored, stage, unmerged bool
	standard, directory, noEmpty                                bool
	tags, marks, nul, fullName, mustMatch, once, eol            bool
	excludes, excludeFiles                                      []string
	abbrev                                                      int

	g       *cli.Git
	paths   repo.Pathspec
	matched []bool
}

func (c *lsFiles) Declare(d *command.Decl) {
	c.abbrev = repo.HexSize
	d.Usage("[OPTION]... [PATH]...", "List the files in the index or the work tree.")
	d.Flag("-c, --cached", "list tracked files, as by default").On(&c.cached)
	d.Flag("-o, --others", "list untracked files").On(&c.others)
	d.Flag("-m, --modified", "list changed files").On(&c.modified)
	d.Flag("-d, --deleted", "list deleted files").On(&c.deleted)
	d.Flag("-i, --ignored", "list only ignored files").On(&c.ignored)
	d.Flag("-s, --stage", "print mode, ID and stage").On(&c.stage)
	d.Flag("-u, --unmerged", "the same, for conflicts only").On(&c.stage).On(&c.unmerged)
	d.Flag("--exclude-standard", "heed the usual ignore files").On(&c.standard)
	d.Flag("-x, --exclude=PATTERN", "ignore what matches").Strings(&c.excludes)
	d.Flag("-X, --exclude-from=FILE", "read such patterns").Strings(&c.excludeFiles)
	d.Flag("--directory", "list an untracked directory as one").On(&c.directory)
	d.Flag("--no-empty-directory", "but not an empty one").On(&c.noEmpty)
	d.Flag("-t", "print a letter for each file's state").On(&c.tags)
	d.Flag("-v", "the same, in lower case if assumed unchanged").On(&c.tags).On(&c.marks)
	d.Flag("-z", "end names with NUL").On(&c.nul)
	d.Flag("--full-name", "name paths from the top").On(&c.fullName)
	d.Flag("--error-unmatch", "fail if a PATH matches nothing").On(&c.mustMatch)
	d.Flag("--deduplicate", "list each name once").On(&c.once)
	cli.DeclareAbbrev(d, &c.abbrev)
	d.Flag("--eol", "print the line endings in the index, the work tree and the attributes").On(&c.eol)
	d.Flag("--recurse-submodules, --format=FORMAT", "").Unsupported(repo.UseHostGit)
}

func (c *lsFiles) Run(g *cli.Git) error {
	r := g.Repo()
	c.g, c.paths = g, r.PathspecOrCwd(g.Args)
	c.matched = make([]bool, len(c.paths))
	if c.ignored && !c.cached && !c.others {
		repo.Dief("ls-files -i must be used with either -o or -c")
	}
	if c.ignored && !c.standard && len(c.excludes)+len(c.excludeFiles) == 0 {
		repo.Dief("ls-files --ignored needs some exclude pattern")
	}
	c.cached = c.cached || c.stage || !c.others && !c.modified && !c.deleted
	ignores := c.ignores(r)
	if c.others {
		r.NeedWorkTree()
		found := r.Others(repo.Search{Paths: c.paths, Ignores: ignores, Ignored: c.ignored, Collapse: c.directory, Empty: !c.noEmpty})
		if c.ignored {
			found.Untracked = found.Ignored
		}
		for _, path := range found.Untracked {
			c.print("? ", path, nil)
		}
	}
	c.listIndex(r, ignores)
	for i, pattern := range c.paths[:len(g.Args)] {
		if c.mustMatch && !c.matched[i] && !pattern.Exclude {
			g.Error("pathspec '" + pattern.Original + "' did not match any file(s) known to git")
			g.Status = 1
		}
	}
	if g.Status != 0 {
		g.WriteStderr("Did you forget to 'git add'?\n")
	}
	return nil
}

func (c *lsFiles) ignores(r *repo.Repo) func(path string, isDir bool) bool {
	given := ignore.NewTree(func(string) *ignore.List { return nil }, ignore.Parse("", []byte(strings.Join(c.excludes, "\n"))))
	var lists []*ignore.List
	for _, name := range slices.Backward(c.excludeFiles) {
		data, err := c.g.ReadFile(name)
		if err != nil {
			repo.Dief("cannot use %s as an exclude file", name)
		}
		lists = append(lists, ignore.Parse(name, data))
	}
	rules := ignore.NewTree(func(string) *ignore.List { return nil }, lists...)
	if c.standard {
		rules = r.Ignores(lists...)
	}
	return func(path string, isDir bool) bool {
		if rule := given.Match(path, isDir); rule != nil {
			return rule.Ignores()
		}
		return rules.Match(path, isDir).Ignores()
	}
}

func (c *lsFiles) listIndex(r *repo.Repo, ignores func(string, bool) bool) {
	changed := map[string]changes.Status{}
	if c.modified || c.deleted {
		r.NeedWorkTree()
		for _, change := range changes.New(r, changes.Options{}, c.paths).Unstaged() {
			changed[change.New.Path] = change.Status
		}
	}
	entries, last := r.Index().Entries, ""
	for i := range entries {
		e := &entries[i]
		if !c.paths.Match(e.Path, e.Mode == repo.ModeSubmodule) || c.ignored && !ignores(e.Path, false) || r.Hidden(e.Path) {
			continue
		}
		wanted := [...]bool{c.cached && (!c.unmerged || e.Stage != 0), c.deleted && changed[e.Path] == changes.Deleted, c.modified && changed[e.Path] != 0}
		for j, tag := range [...]string{c.cachedTag(e), "R ", "C "} {
			if wanted[j] && (!c.once || c.stage || c.tags || e.Path != last) {
				c.print(tag, e.Path, e)
				last = e.Path
			}
		}
	}
}

func (c *lsFiles) cachedTag(e *repo.Entry) string {
	tag := "H "
	if e.Stage != 0 {
		tag = "M "
	} else if e.SkipWorktree {
		tag = "S "
	}
	if c.marks && e.AssumeUnchanged {
		return strings.ToLower(tag)
	}
	return tag
}

func (c *lsFiles) print(tag, path string, e *repo.Entry) {
	r := c.g.Repo()
	for i := range c.paths {
		c.matched[i] = c.matched[i] || c.paths[i].Match(path, true)
	}
	if c.tags {
		c.g.Out.WriteString(tag)
	}
	if c.stage && e != nil {
		c.g.Out.WriteString(e.Mode.String() + " " + r.Abbrev(e.ID, c.abbrev) + " " + strconv.Itoa(int(e.Stage)) + "\t")
	}
	if c.eol {
		staged, current, declared := r.DescribeEndings(path, e)
		c.g.Out.Printf("i/%-5s w/%-5s attr/%-17s\t", staged, current, declared)
	}
	if !c.fullName {
		path = r.Relative(path)
	}
	c.g.WritePath(path, c.nul)
}
