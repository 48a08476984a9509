package work

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// refuseSettings ends the command if the configuration would have git lay out the long format otherwise.
func (c *status) refuseSettings() {
	if c.r.Config.Bool("status.displaycommentprefix", false) {
		repo.DieOfSetting("status.displayCommentPrefix", "false")
	}
	if slices.ContainsFunc(slices.Concat(c.staged, c.unstaged), func(change changes.Change) bool {
		return newCommits(&change) || (change.Old.Mode == repo.ModeSubmodule) != (change.New.Mode == repo.ModeSubmodule)
	}) && c.r.Config.Bool("status.submodulesummary", false) {
		repo.DieOfSetting("status.submoduleSummary", "false")
	}
	c.columns.Refuse(c.r, "status", max(len(c.others.Untracked), len(c.others.Ignored)))
}

func (c *status) printLong() {
	c.refuseSettings()
	c.printHead()
	c.printOperation()
	if c.head.ID.IsZero() {
		c.line("\nNo commits yet\n")
	}
	if len(c.staged) > 0 {
		c.line("Changes to be committed:")
		c.hintUnstage()
		c.printChanges(c.staged)
	}
	c.printConflicts()
	c.printUnstaged()
	c.printOthers("Untracked", "add", c.others.Untracked)
	c.printOthers("Ignored", "add -f", c.others.Ignored)
	committable := len(c.staged) > 0 || c.has("MERGE_HEAD") && len(c.conflicts) == 0
	if committable && c.untrackedMode == "no" {
		c.line("Untracked files not listed" + c.advice("use -u option to show untracked files"))
	}
	if c.verbose {
		c.options.Format = changes.Patch
		d := changes.New(c.r, c.options, nil)
		d.Write(c.out, d.Refine(d.Staged(headTree(c.r))))
	}
	if !committable {
		c.line(c.verdict())
	}
	if n := len(c.r.Reflog("refs/stash")); c.stash && n == 1 {
		c.line("Your stash currently has 1 entry")
	} else if c.stash && n > 1 {
		c.out.Printf("Your stash currently has %d entries\n", n)
	}
}

func (c *status) advice(text string) string {
	if !c.r.Config.Bool("advice.statushints", true) {
		return ""
	}
	return " (" + text + ")"
}

func (c *status) hint(texts ...string) {
	for _, text := range texts {
		if text = c.advice(text); text != "" {
			c.line(" " + text)
		}
	}
}

func (c *status) verdict() string {
	switch {
	case len(c.unstaged)+len(c.conflicts) > 0:
		return "no changes added to commit" + c.advice(`use "git add" and/or "git commit -a"`)
	case len(c.others.Untracked) > 0:
		return "nothing added to commit but untracked files present" + c.advice(`use "git add" to track`)
	case c.head.ID.IsZero():
		return "nothing to commit" + c.advice(`create/copy files and use "git add" to track`)
	case c.untrackedMode == "no":
		return "nothing to commit" + c.advice("use -u to show untracked files")
	}
	return "nothing to commit, working tree clean"
}

func (c *status) printHead() {
	if c.head.Target != "" {
		if c.line("On branch " + c.branchName()); !c.head.ID.IsZero() {
			c.printTracking(c.tracking())
		}
		return
	}
	switch from, still := c.r.DetachedFrom(); {
	case c.has("rebase-merge/interactive"):
		c.line("interactive rebase in progress; onto " + c.rebaseState("onto"))
	case c.rebaseState("onto") != "":
		c.line("rebase in progress; onto " + c.rebaseState("onto"))
	case from == "":
		c.line("Not currently on any branch.")
	case still:
		c.line("HEAD detached at " + from)
	default:
		c.line("HEAD detached from " + from)
	}
}

func (c *status) printTracking(t tracking) {
	switch {
	case t.name == "":
		return
	case t.gone:
		c.line("Your branch is based on '" + t.name + "', but the upstream is gone.")
		c.hint(`use "git branch --unset-upstream" to fixup`)
	case t.differs:
		c.line("Your branch and '" + t.name + "' refer to different commits.")
		c.hint(`use "git status --ahead-behind" for details`)
	case t.ahead+t.behind == 0:
		c.line("Your branch is up to date with '" + t.name + "'.")
	case t.behind == 0:
		c.line("Your branch is ahead of '" + t.name + "' by " + changes.Plural(t.ahead, "commit") + ".")
		c.hint(`use "git push" to publish your local commits`)
	case t.ahead == 0:
		c.line("Your branch is behind '" + t.name + "' by " + changes.Plural(t.behind, "commit") + ", and can be fast-forwarded.")
		c.hint(`use "git pull" to update your local branch`)
	default:
		c.out.Printf("Your branch and '%s' have diverged,\nand have %d and %d different commits each, respectively.\n", t.name, t.ahead, t.behind)
		c.hint(`use "git pull" to merge the remote branch into yours`)
	}
	c.line("")
}

func (c *status) hintUnstage() {
	switch {
	case c.has("MERGE_HEAD") || c.has("CHERRY_PICK_HEAD"):
	case c.head.ID.IsZero():
		c.hint(`use "git rm --cached <file>..." to unstage`)
	default:
		c.hint(`use "git restore --staged <file>..." to unstage`)
	}
}

func (c *status) printChanges(list []changes.Change) {
	labels := [...]string{"new file:   ", "copied:     ", "deleted:    ", "modified:   ", "renamed:    ", "typechange: "}
	for _, change := range list {
		text := "\t" + labels[strings.IndexByte("ACDMRT", byte(change.Status))]
		if change.Old.Path != change.New.Path {
			text += c.quoted(change.Old.Path) + " -> "
		}
		text += c.quoted(change.New.Path)
		var remarks []string
		for i, holds := range [...]bool{newCommits(&change) && change.New.ID.IsZero(), change.New.Modified, change.New.Untracked} {
			if holds {
				remarks = append(remarks, [...]string{"new commits", "modified content", "untracked content"}[i])
			}
		}
		if remarks != nil {
			text += " (" + strings.Join(remarks, ", ") + ")"
		}
		c.line(text)
	}
	c.line("")
}

func (c *status) printConflicts() {
	if len(c.conflicts) == 0 {
		return
	}
	c.line("Unmerged paths:")
	c.hintUnstage()
	deletions, bothDeleted := 0, 0
	for _, path := range c.conflicts {
		letters, _ := c.conflictKind(path)
		deletions, bothDeleted = deletions+strings.Count(letters, "D"), bothDeleted+strings.Count(letters, "DD")
	}
	switch {
	case deletions == 0:
		c.hint(`use "git add <file>..." to mark resolution`)
	case bothDeleted == len(c.conflicts):
		c.hint(`use "git rm <file>..." to mark resolution`)
	default:
		c.hint(`use "git add/rm <file>..." as appropriate to mark resolution`)
	}
	for _, path := range c.conflicts {
		_, words := c.conflictKind(path)
		c.out.Printf("\t%-17s%s\n", words+":", c.quoted(path))
	}
	c.line("")
}

func (c *status) printUnstaged() {
	if len(c.unstaged) == 0 {
		return
	}
	c.line("Changes not staged for commit:")
	verb := "add"
	if slices.ContainsFunc(c.unstaged, func(change changes.Change) bool { return change.Status == changes.Deleted }) {
		verb = "add/rm"
	}
	c.hint(`use "git `+verb+` <file>..." to update what will be committed`, `use "git restore <file>..." to discard changes in working directory`)
	if slices.ContainsFunc(c.unstaged, func(change changes.Change) bool { return change.New.Modified || change.New.Untracked }) {
		c.hint("commit or discard the untracked or modified content in submodules")
	}
	c.printChanges(c.unstaged)
}

func (c *status) printOthers(kind, verb string, paths []string) {
	if len(paths) == 0 {
		return
	}
	c.line(kind + " files:")
	c.hint(`use "git ` + verb + ` <file>..." to include in what will be committed`)
	for _, path := range paths {
		c.line("\t" + c.quoted(path))
	}
	c.line("")
}

func (c *status) has(name string) bool { return c.r.Proc().Access(c.r.GitPath(name), 0) == nil }

// state returns what a file of the git directory names: a branch, or an abbreviated commit.
func (c *status) state(name string) string {
	data, _ := c.r.GitFile(name)
	text := strings.TrimPrefix(strings.TrimSpace(string(data)), "refs/heads/")
	if id, ok := repo.ParseID(text); ok {
		return c.r.Abbrev(id, 0)
	}
	return strings.TrimPrefix(text, "detached HEAD")
}
