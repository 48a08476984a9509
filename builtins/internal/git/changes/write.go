package changes

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// Write prints refined changes in the chosen formats. Each write to w is of whole lines, and w
// deals with its own failures, as standard output does.
func (d *Differ) Write(w io.Writer, list []Change) {
	byContent := d.ignoresSpace() && d.Format&(Patch|NoOutput) != 0
	d.Found = d.Found || len(list) > 0 && !byContent
	b := d.appendOverview(nil, list)
	if len(b) > 0 && d.Format&Patch != 0 {
		b = append(b, d.terminator())
	}
	_, _ = w.Write(b)
	if d.Format&Patch == 0 && (!byContent || !d.ExitCode) {
		return
	}
	for _, c := range list {
		b = d.appendPatch(b[:0], c)
		if d.Found = d.Found || len(b) > 0; d.Format&Patch != 0 {
			_, _ = w.Write(b)
		}
	}
}

// appendOverview appends all the formats but the patch.
func (d *Differ) appendOverview(b []byte, list []Change) []byte {
	for _, c := range list {
		if d.Format&(Raw|NameOnly|NameStatus) != 0 {
			b = d.appendRaw(b, c)
		} else if d.Format&Check != 0 {
			b = d.appendFaults(b, c)
		}
	}
	if d.Format&(Stat|ShortStat|NumStat) != 0 {
		b = d.AppendStats(b, d.count(list))
	}
	if d.Format&Summary != 0 {
		for _, c := range list {
			b = d.AppendSummary(b, c)
		}
	}
	return b
}

func (d *Differ) terminator() byte {
	if d.NulTerminated {
		return 0
	}
	return '\n'
}

// name returns the path of a side as --relative has it.
func (d *Differ) name(s *Side) string {
	if rest, ok := strings.CutPrefix(s.Path, d.relativeTo); ok && d.relativeTo != "" {
		return strings.TrimPrefix(rest, "/")
	}
	return s.Path
}

// appendField appends text and a separator, or under -z a NUL.
func (d *Differ) appendField(b []byte, text string, separator byte) []byte {
	if d.NulTerminated {
		return append(append(b, text...), 0)
	}
	return append(append(b, d.r.Quote(text)...), separator)
}

func (d *Differ) rawID(id repo.ID) string { return d.r.Abbrev(id, cmp.Or(d.rawAbbrev, d.Abbrev)) }

// shownID is zero for a file of the work tree, unless the search for renames has hashed it.
func (s *Side) shownID() repo.ID {
	if s.hashShown {
		return cmp.Or(s.ID, s.hash)
	}
	return s.ID
}

func (d *Differ) appendRaw(b []byte, c Change) []byte {
	if d.Format&Raw != 0 {
		b = fmt.Appendf(b, ":%s %s %s %s ", c.Old.Mode, c.New.Mode, d.rawID(c.Old.shownID()), d.rawID(c.New.shownID()))
	}
	switch {
	case d.Format&NameOnly != 0:
	case c.moved():
		b = d.appendField(b, fmt.Sprintf("%c%03d", c.Status, c.Similarity), '\t')
		b = d.appendField(b, d.name(&c.Old), '\t')
	default:
		b = d.appendField(b, string(rune(c.Status)), '\t')
		if c.Old.Mode != 0 {
			c.New.Path = c.Old.Path
		}
	}
	return d.appendField(b, d.name(&c.New), '\n')
}

func (c *Change) verb() string {
	if c.Status == Copied {
		return "copy"
	}
	return "rename"
}

// AppendSummary appends what --summary says of a change.
func (d *Differ) AppendSummary(b []byte, c Change) []byte {
	name := " " + d.r.Quote(c.New.Path)
	switch c.Status {
	case Added:
		return fmt.Appendf(b, " create mode %s%s\n", c.New.Mode, name)
	case Deleted:
		return fmt.Appendf(b, " delete mode %s%s\n", c.Old.Mode, name)
	case Renamed, Copied:
		b, name = fmt.Appendf(b, " %s %s (%d%%)\n", c.verb(), d.arrow(c.Old.Path, c.New.Path), c.Similarity), ""
	}
	if c.Old.Mode != c.New.Mode && c.Status != Unmerged {
		b = fmt.Appendf(b, " mode change %s => %s%s\n", c.Old.Mode, c.New.Mode, name)
	}
	return b
}

// arrow writes two paths as "dir/{old => new}/file".
func (d *Differ) arrow(from, to string) string {
	if a, b := d.r.Quote(from), d.r.Quote(to); a != from || b != to {
		return a + " => " + b
	}
	head, tail := 0, 0
	shorter := min(len(from), len(to))
	for i := 0; i < shorter && from[i] == to[i]; i++ {
		if from[i] == '/' {
			head = i + 1
		}
	}
	// The tail may share the slash that ends the head.
	for n := 1; n <= shorter-max(head-1, 0) && from[len(from)-n] == to[len(to)-n]; n++ {
		if from[len(from)-n] == '/' {
			tail = n
		}
	}
	middle := from[head:max(head, len(from)-tail)] + " => " + to[head:max(head, len(to)-tail)]
	if head+tail == 0 {
		return middle
	}
	return from[:head] + "{" + middle + "}" + from[len(from)-tail:]
}
