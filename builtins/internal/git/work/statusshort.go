package work

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// fileState is a path's changes on either side of the index. It has neither in a conflict.
type fileState struct{ staged, unstaged *changes.Change }

func (c *status) printShort() {
	if c.branch && c.format == porcelainV2 {
		c.printBranchV2()
	} else if c.branch {
		c.line("## " + c.branchSummary())
	}
	if c.stash && c.format == porcelainV2 && len(c.r.Reflog("refs/stash")) > 0 {
		c.line(fmt.Sprint("# stash ", len(c.r.Reflog("refs/stash"))))
	}
	states := map[string]fileState{}
	for i, change := range c.staged {
		states[change.New.Path] = fileState{staged: &c.staged[i]}
	}
	for i, change := range c.unstaged {
		states[change.New.Path] = fileState{states[change.New.Path].staged, &c.unstaged[i]}
	}
	paths, untracked, ignored := append(slices.Sorted(maps.Keys(states)), c.conflicts...), "? ", "! "
	if c.format != porcelainV2 {
		slices.Sort(paths)
		untracked, ignored = "?? ", "!! "
	}
	for _, path := range paths {
		if state, ok := states[path]; ok {
			c.printState(path, state)
		} else {
			c.printConflict(path)
		}
	}
	for _, path := range c.others.Untracked {
		c.line(untracked + c.quoted(path))
	}
	for _, path := range c.others.Ignored {
		c.line(ignored + c.quoted(path))
	}
}

func (c *status) line(text string) { writeRecord(c.out, text, c.nul) }

func (c *status) quoted(path string) string {
	if path = c.shown(path); c.nul {
		return path
	}
	if path = c.r.Quote(path); path[0] != '"' && strings.Contains(path, " ") && (c.format == shortFormat || c.format == porcelainV1) {
		return `"` + path + `"`
	}
	return path
}

func (c *status) branchSummary() string {
	if c.head.Target == "" {
		return "HEAD (no branch)"
	}
	text, t := c.branchName(), c.tracking()
	if c.head.ID.IsZero() {
		text = "No commits yet on " + text
	}
	if t.name != "" {
		text += "..." + t.name
	}
	switch {
	case t.gone:
		return text + " [gone]"
	case t.differs:
		return text + " [different]"
	case t.ahead > 0 && t.behind > 0:
		return fmt.Sprintf("%s [ahead %d, behind %d]", text, t.ahead, t.behind)
	case t.ahead > 0:
		return fmt.Sprintf("%s [ahead %d]", text, t.ahead)
	case t.behind > 0:
		return fmt.Sprintf("%s [behind %d]", text, t.behind)
	}
	return text
}

func (c *status) printBranchV2() {
	id := c.head.ID.String()
	if c.head.ID.IsZero() {
		id = "(initial)"
	}
	c.line("# branch.oid " + id)
	c.line("# branch.head " + cmp.Or(c.branchName(), "(detached)"))
	if t := c.tracking(); t.name != "" {
		if c.line("# branch.upstream " + t.name); t.differs {
			c.line("# branch.ab +? -?")
		} else if !t.gone {
			c.line(fmt.Sprintf("# branch.ab +%d -%d", t.ahead, t.behind))
		}
	}
}

func (c *status) printConflict(path string) {
	letters, _ := c.conflictKind(path)
	if c.format != porcelainV2 {
		c.line(letters + " " + c.quoted(path))
		return
	}
	var s [4]repo.Entry
	stages := c.r.Index().Stages(path)
	for _, e := range stages {
		s[e.Stage] = e
	}
	mode, _ := c.r.Examine(&stages[0])
	c.line(fmt.Sprintf("u %s N... %s %s %s %s %s %s %s %s", letters, s[1].Mode, s[2].Mode, s[3].Mode, mode, s[1].ID, s[2].ID, s[3].ID, c.quoted(path)))
}

// newCommits reports whether a submodule has another commit checked out than the index records.
func newCommits(change *changes.Change) bool {
	return change.Old.Mode == repo.ModeSubmodule && change.New.Mode == repo.ModeSubmodule && change.New.ID != change.Old.ID
}

func (c *status) printState(path string, s fileState) {
	letters := []byte("  ")
	var moved *changes.Change
	for i, change := range [...]*changes.Change{s.staged, s.unstaged} {
		if change != nil {
			if letters[i] = byte(change.Status); change.Old.Path != path {
				moved = change
			}
		}
	}
	if u := s.unstaged; c.format == shortFormat && u != nil && !newCommits(u) {
		if u.New.Modified {
			letters[1] = 'm'
		} else if u.New.Untracked {
			letters[1] = '?'
		}
	}
	switch {
	case c.format == porcelainV2:
		c.printStateV2(path, strings.ReplaceAll(string(letters), " ", "."), s, moved)
	case moved == nil:
		c.line(string(letters) + " " + c.quoted(path))
	case c.nul:
		c.line(string(letters) + " " + path + "\x00" + moved.Old.Path)
	default:
		c.line(string(letters) + " " + c.quoted(moved.Old.Path) + " -> " + c.quoted(path))
	}
}

func (c *status) printStateV2(path, letters string, s fileState, moved *changes.Change) {
	head, disk := cmp.Or(s.staged, s.unstaged).Old, cmp.Or(s.unstaged, s.staged).New
	index, submodule := head, []byte("N...")
	if s.staged != nil {
		index = s.staged.New
	}
	if head.Mode == repo.ModeSubmodule || index.Mode == repo.ModeSubmodule {
		for i, holds := range [...]bool{true, s.unstaged != nil && newCommits(s.unstaged), disk.Modified, disk.Untracked} {
			if holds {
				submodule[i] = "SCMU"[i]
			}
		}
	}
	fields := fmt.Sprintf("%s %s %s %s %s %s %s ", letters, submodule, head.Mode, index.Mode, disk.Mode, head.ID, index.ID)
	if moved == nil {
		c.line("1 " + fields + c.quoted(path))
		return
	}
	separator := "\t"
	if c.nul {
		separator = "\x00"
	}
	c.line(fmt.Sprintf("2 %s%c%d %s%s%s", fields, moved.Status, moved.Similarity, c.quoted(path), separator, c.quoted(moved.Old.Path)))
}
