package history

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// show prints objects.
type show struct{ log }

func (c *show) Declare(d *command.Decl) {
	c.log.Declare(d)
	d.Usage("[OPTION]... [OBJECT]... [[--] PATH...]", "Print commits with their changes, tags, trees and files.")
	c.selection.NoWalk, c.patchByDefault = true, true
}

func (c *show) Run(g *cli.Git) error {
	c.prepare(g, denseMerges)
	tips := c.selection.tips
	if !c.selection.NoWalk || slices.ContainsFunc(tips, func(tip repo.Tip) bool { return tip.Excluded }) {
		c.walk.NoWalk = false
		c.list(tips)
		return c.conclude()
	}
	for _, tip := range tips {
		id := c.printTags(tip.ID)
		switch c.repo.TypeOf(id) {
		case repo.TypeBlob:
			g.Out.Write(c.repo.Blob(id))
		case repo.TypeTree:
			c.printTree(id, tip.Name)
		default:
			c.list([]repo.Tip{{Named: repo.Named{ID: id}, Name: tip.Name}})
		}
	}
	return c.conclude()
}

func (c *show) printTitle(title string) {
	if c.printed {
		c.git.Out.WriteByte('\n')
	}
	c.git.Out.WriteString(title)
	c.printed = true
}

// printTags prints the tags that lead from id to some other object, which it returns.
func (c *show) printTags(id repo.ID) repo.ID {
	target, ok := c.repo.Peel(id, 0)
	for ok && id != target {
		tag := c.repo.Tag(id)
		c.printTitle("tag " + tag.Name + "\n")
		if tagger, ok := tag.Tagger(); ok && c.Style != pretty.Oneline {
			plain := c.Printer
			plain.UseMailmap = false
			c.git.Out.Write(plain.AppendPerson(nil, "Tagger", tagger))
		}
		if strings.Contains(tag.Raw, "\n\n") {
			c.git.Out.WriteString("\n" + tag.Message)
		}
		id = tag.Target
	}
	return target
}

func (c *show) printTree(id repo.ID, name string) {
	c.printTitle("tree " + name + "\n\n")
	c.repo.Walk(id, func(path string, entry repo.TreeEntry) bool {
		if entry.Mode == repo.ModeTree {
			path += "/"
		}
		c.git.Out.WriteString(path + "\n")
		return false
	})
}
