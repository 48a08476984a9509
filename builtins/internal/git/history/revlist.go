package history

import (
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// revList lists commits for programs.
type revList struct {
	selection selection
	view
	count, objects, timestamp, quiet, noHeader bool
}

func (c *revList) Declare(d *command.Decl) {
	d.Usage("[OPTION]... REVISION... [[--] PATH...]", "List the names of commits.")
	c.selection.declare(d)
	c.declare(d)
	c.abbrev.Declare(d)
	d.UsageStatus(cli.StatusUsage)
	d.Flag("--count", "print only how many there are").On(&c.count)
	d.Flag("--objects", "also list the tags, trees and files that they bring").On(&c.objects)
	d.Flag("--timestamp", "print each commit's time").On(&c.timestamp)
	d.Flag("--quiet", "print nothing").On(&c.quiet)
	d.Flag("--no-commit-header", "print no line before a custom format").On(&c.noHeader)
	cli.DeclareColor(d)
}

func (c *revList) Run(g *cli.Git) error {
	s := &c.selection
	if s.resolve(g); !s.given && !s.stdin {
		return command.Usagef("a revision is needed")
	}
	c.open(g, s)
	paths := c.repo.Pathspec(s.paths)
	w := s.newWalk(&c.view, paths)
	start(c.repo, w, s.tips)
	var listed []*walk.Node
	for n := w.Next(); n != nil; n = w.Next() {
		if listed = append(listed, n); !c.count && !c.quiet {
			g.Out.Write(c.appendCommit(nil, n, c.enter(w, s, n)))
		}
	}
	objects := 0
	if c.objects {
		c.eachObject(listed, paths, func(id repo.ID, name string) {
			if objects++; !c.count && !c.quiet {
				g.Out.WriteString(id.String() + " " + name + "\n")
			}
		})
	}
	if c.count {
		c.printCount(listed, objects)
	}
	return nil
}

func (c *revList) printCount(listed []*walk.Node, right int) {
	left, same := 0, 0
	for _, n := range listed {
		switch {
		case n.Is(walk.Equivalent):
			same++
		case n.Is(walk.Left) && c.selection.leftRight:
			left++
		default:
			right++
		}
	}
	if c.selection.leftRight {
		c.git.Out.Printf("%d\t", left)
	}
	if c.git.Out.Printf("%d", right); c.selection.cherryMark {
		c.git.Out.Printf("\t%d", same)
	}
	c.git.Out.WriteByte('\n')
}

func (c *revList) appendCommit(b []byte, n *walk.Node, e *pretty.Entry) []byte {
	if b = c.graph.AppendCommit(b); c.timestamp {
		b = append(strconv.AppendInt(b, n.Time, 10), ' ')
	}
	if !c.noHeader || c.Style != pretty.Custom {
		b = c.appendHeadline(b, n, e)
	}
	var text []byte
	if c.formatGiven {
		text = c.Append(nil, e)
	}
	if len(text) == 0 && c.Style != pretty.Oneline {
		return c.graph.AppendText(b[:max(len(b)-1, 0)], b[max(len(b)-1, 0):])
	}
	if c.Style != pretty.Oneline {
		b = c.graph.AppendRow(b)
	}
	if b = c.graph.AppendText(b, text); len(text) > 0 && text[len(text)-1] == '\n' {
		b = c.graph.AppendPadding(b)
	}
	return append(b, '\n')
}

func (c *revList) appendHeadline(b []byte, n *walk.Node, e *pretty.Entry) []byte {
	if c.formatGiven && c.Style != pretty.Oneline {
		b = append(b, "commit "...)
	}
	if mark := c.selection.mark(n); mark != 0 && c.graph == nil {
		b = append(b, mark)
	}
	if b = append(b, c.name(n.ID)...); c.withParent {
		for _, id := range e.Parents {
			b = id.Append(append(b, ' '))
		}
	}
	if c.Style == pretty.Oneline {
		return append(b, ' ')
	}
	return append(b, '\n')
}

// eachObject visits what the tips and the listed commits hold, less what their excluded parents do.
func (c *revList) eachObject(listed []*walk.Node, paths repo.Pathspec, visit func(id repo.ID, name string)) {
	r, seen := c.repo, map[repo.ID]bool{}
	var report func(repo.ID, string)
	fresh := func(id repo.ID, name string) bool {
		if seen[id] {
			return false
		}
		seen[id] = true
		report(id, name)
		return true
	}
	addTree := func(id repo.ID) {
		if !fresh(id, "") {
			return
		}
		r.Walk(id, func(path string, entry repo.TreeEntry) bool {
			wanted := paths.Match(path, false) || entry.Mode == repo.ModeTree && paths.Enters(path+"/")
			return wanted && entry.Mode != repo.ModeSubmodule && fresh(entry.ID, path)
		})
	}
	report = func(repo.ID, string) {}
	for _, n := range listed {
		for _, e := range n.Edges {
			if e.Is(walk.Excluded) {
				addTree(r.Commit(e.ID).Tree)
			}
		}
	}
	report = visit
	for _, tip := range c.selection.tips {
		id := tip.ID
		for !tip.Excluded && r.TypeOf(id) == repo.TypeTag && fresh(id, r.Tag(id).Name) {
			id = r.Tag(id).Target
		}
		if kind := r.TypeOf(id); kind == repo.TypeTree && !tip.Excluded {
			addTree(id)
		} else if kind == repo.TypeBlob && !tip.Excluded {
			fresh(id, tip.Path)
		}
	}
	for _, n := range listed {
		addTree(n.Tree)
	}
}
