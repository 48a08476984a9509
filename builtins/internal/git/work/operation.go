package work

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// printOperation tells of a merge, rebase or the like that is under way.
func (c *status) printOperation() {
	switch {
	case c.has("MERGE_HEAD") && len(c.conflicts) > 0:
		c.section("You have unmerged paths.", `fix conflicts and run "git commit"`, `use "git merge --abort" to abort the merge`)
	case c.has("MERGE_HEAD"):
		c.section("All conflicts fixed but you are still merging.", `use "git commit" to conclude merge`)
	case c.has("rebase-apply/applying"):
		c.section("You are in the middle of an am session.", `fix conflicts and then run "git am --continue"`,
			`use "git am --skip" to skip this patch`, `use "git am --abort" to restore the original branch`)
	case c.has("rebase-apply") || c.has("rebase-merge"):
		c.printRebase()
	case c.has("CHERRY_PICK_HEAD"):
		c.printPick("cherry-pick", c.state("CHERRY_PICK_HEAD"))
	case c.has("REVERT_HEAD"):
		c.printPick("revert", c.state("REVERT_HEAD"))
	}
	if c.has("BISECT_LOG") {
		c.section("You are currently bisecting, started from branch '"+c.state("BISECT_START")+"'.", `use "git bisect reset" to get back to the original branch`)
	}
	if entries := c.r.Index().Entries; len(entries) > 0 && c.r.Config.Bool("core.sparsecheckout", false) {
		if c.r.Index().Sparse() {
			c.line("You are in a sparse checkout.\n")
			return
		}
		skipped := 0
		for i := range entries {
			if entries[i].SkipWorktree {
				skipped++
			}
		}
		c.out.Printf("You are in a sparse checkout with %d%% of tracked files present.\n\n", 100-100*skipped/len(entries))
	}
}

func (c *status) section(title string, hints ...string) {
	c.line(title)
	c.hint(hints...)
	c.line("")
}

func (c *status) printPick(verb, commit string) {
	next := "all conflicts fixed: run"
	if len(c.conflicts) > 0 {
		next = "fix conflicts and run"
	}
	git := ` "git ` + verb
	c.section("You are currently "+verb+"ing commit "+commit+".", next+git+` --continue"`,
		"use"+git+` --skip" to skip this patch`, "use"+git+` --abort" to cancel the `+verb+" operation")
}

func (c *status) rebaseState(name string) string {
	return c.state("rebase-merge/"+name) + c.state("rebase-apply/"+name)
}

func (c *status) printRebase() {
	if c.has("rebase-merge/interactive") {
		c.printRebaseSteps()
	}
	rebasing, editing := "You are currently rebasing.", "You are currently editing a commit during a rebase."
	if branch := c.rebaseState("head-name"); branch != "" {
		what := "rebasing branch '" + branch + "' on '" + c.rebaseState("onto") + "'."
		rebasing, editing = "You are currently "+what, "You are currently editing a commit while "+what
	}
	switch {
	case len(c.conflicts) > 0:
		c.section(rebasing, `fix conflicts and then run "git rebase --continue"`,
			`use "git rebase --skip" to skip this patch`, `use "git rebase --abort" to check out the original branch`)
	case c.has("rebase-apply") || c.has("MERGE_MSG"):
		c.section(rebasing, `all conflicts fixed: run "git rebase --continue"`)
	default:
		c.section(editing, `use "git commit --amend" to amend the current commit`, `use "git rebase --continue" once you are satisfied with your changes`)
	}
}

func (c *status) printRebaseSteps() {
	const shown = 2
	commands := func(n int) string { return strings.TrimLeft(changes.Plural(n, "command"), "0123456789") }
	if done := c.rebaseSteps("done"); len(done) == 0 {
		c.line("No commands done.")
	} else {
		c.out.Printf("Last%s done (%d%[1]s done):\n%[3]s", commands(len(done)), len(done), strings.Join(done[max(len(done)-shown, 0):], ""))
		if len(done) > shown {
			c.hint("see more in file " + strings.TrimPrefix(c.r.GitPath("rebase-merge/done"), c.r.Abs("")))
		}
	}
	if todo := c.rebaseSteps("git-rebase-todo"); len(todo) == 0 {
		c.line("No commands remaining.")
	} else {
		c.out.Printf("Next%s to do (%d remaining%[1]s):\n%[3]s", commands(len(todo)), len(todo), strings.Join(todo[:min(len(todo), shown)], ""))
		c.hint(`use "git rebase --edit-todo" to view and edit`)
	}
}

// rebaseSteps returns the lines of a rebase's list, indented and with short IDs.
func (c *status) rebaseSteps(file string) (steps []string) {
	data, _ := c.r.GitFile("rebase-merge/" + file)
	for line := range strings.Lines(string(data)) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		if words[0] == "" || words[0][0] == '#' {
			continue
		}
		if id, ok := repo.ParseID(words[min(1, len(words)-1)]); ok && len(words) > 1 {
			words[1] = c.r.Abbrev(id, 0)
		}
		steps = append(steps, "   "+strings.Join(words, " ")+"\n")
	}
	return steps
}
