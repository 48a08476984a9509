package history

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// reflog lists the changes of references.
type reflog struct {
	log
	verb string
}

func (c *reflog) Declare(d *command.Decl) {
	c.log.Declare(d)
	d.Usage("[show] [OPTION]... [REFERENCE]...", "List where HEAD, or REFERENCE, has been.")
	c.reflogs, c.shortNames, c.format = true, true, "oneline"
	d.Rewrite(func(args []string) []string {
		if len(args) > 0 {
			switch args[0] {
			case "expire", "delete":
				c.verb = args[0]
				return nil
			case "show", "exists":
				c.verb, args = args[0], args[1:]
			}
		}
		return spellOutPretty(args)
	})
}

func (c *reflog) Run(g *cli.Git) error {
	switch {
	case c.verb == "expire" || c.verb == "delete":
		return g.Refuse("git reflog " + c.verb)
	case c.verb != "exists":
		return c.log.Run(g)
	case len(g.Args) != 1:
		return command.Usagef("exists takes one reference")
	case !repo.ValidRefName(g.Args[0]) || g.Access(g.Repo().GitPath("logs/"+g.Args[0]), 0) != nil:
		return command.Exit(1)
	}
	return nil
}

// cursor is a place in one reflog.
type cursor struct {
	name    string
	entries []repo.ReflogEntry
	at      int
	// byIndex and byDate say how the start was given, if it was.
	byIndex, byDate bool
}

func (c *log) openReflog(tip repo.Tip) *cursor {
	if tip.Excluded {
		repo.Dief("cannot walk reflogs for %s", tip.Name)
	}
	name, selector, selected := strings.Cut(c.repo.ExpandBranch(tip.Name), "@{")
	if name == "" {
		name = c.repo.Head().Target
	}
	cur := &cursor{name: name}
	for _, ref := range c.repo.FindRefs(name) {
		if cur.entries = c.repo.Reflog(ref.Name); cur.entries == nil {
			cur.entries = c.repo.Reflog(ref.Target)
		}
		if short := strings.TrimPrefix(strings.TrimPrefix(ref.Name, "refs/heads/"), "refs/"); cur.entries != nil {
			if short != name {
				cur.name = ref.Name
			}
			break
		}
	}
	selector = strings.TrimSuffix(selector, "}")
	if n, err := strconv.Atoi(selector); err == nil {
		cur.at, cur.byIndex = n, true
	} else if cur.byDate = selected; selected {
		when, _ := gitdate.Parse(selector, c.Now)
		for cur.at < len(cur.entries) && cur.entries[cur.at].Who.Time > when {
			cur.at++
		}
	}
	return cur
}

// newest returns the cursor with the latest entry, or nil if all are done.
func newest(cursors []*cursor) (best *cursor) {
	for _, cur := range cursors {
		if cur.at < len(cur.entries) && (best == nil || cur.entries[cur.at].Who.Time > best.entries[best.at].Who.Time) {
			best = cur
		}
	}
	return best
}

func (c *log) listReflogs() {
	s := &c.selection
	if s.Reverse || s.Order != walk.Newest {
		repo.Dief("cannot combine --walk-reflogs with history-limiting options")
	}
	var cursors []*cursor
	for _, tip := range s.tips {
		cursors = append(cursors, c.openReflog(tip))
	}
	for cur := newest(cursors); cur != nil && s.MaxCount != 0; cur = newest(cursors) {
		entry, selector := cur.entries[cur.at], strconv.Itoa(cur.at)
		if cur.at++; entry.Who.Time < s.Since || entry.Who.Time > s.Until || !c.repo.Has(entry.New) || c.repo.TypeOf(entry.New) != repo.TypeCommit {
			continue
		}
		n := c.walk.Visit(entry.New)
		if n == nil {
			continue
		}
		if s.Skip--; s.Skip >= 0 {
			continue
		}
		if cur.byDate || !cur.byIndex && c.date != "" {
			selector = string(c.Date.Append(nil, entry.Who.Time, entry.Who.Zone, c.Now))
		}
		e := c.enter(c.walk, s, n)
		e.Reflog = &pretty.ReflogEntry{
			Selector: cur.name + "@{" + selector + "}", ShortSelector: c.repo.ShortRef(cur.name) + "@{" + selector + "}",
			Who: entry.Who, Message: entry.Message,
		}
		if c.print(n, e) {
			s.MaxCount--
		}
	}
}
