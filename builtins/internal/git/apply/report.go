package apply

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
)

// reportWritten says what became of each edit, saves the rejected hunks, and reports whether all was applied.
func (c *apply) reportWritten(edits []edit) (whole bool) {
	whole = true
	for i := range edits {
		switch e := &edits[i]; {
		case e.failed:
			whole = false
		case len(e.misfits) > 0:
			whole = false
			c.saveRejects(e)
		case c.verbose:
			c.g.WriteStderr("Applied patch " + c.title(e) + " cleanly.\n")
		}
	}
	return whole
}

func (c *apply) saveRejects(e *edit) {
	c.g.WriteStderr("Applying patch " + c.title(e) + " with " + changes.Plural(len(e.misfits), "reject") + "...\n")
	text := fmt.Appendf(nil, "diff a/%s b/%[1]s\t(rejected hunks)\n", e.name())
	for n, h := range e.Hunks {
		if _, rejected := slices.BinarySearch(e.misfits, n); rejected {
			c.g.WriteStderr(fmt.Sprintf("Rejected hunk #%d.\n", n+1))
			text = append(text, h.Source...)
		} else {
			c.g.WriteStderr(fmt.Sprintf("Hunk #%d applied cleanly.\n", n+1))
		}
	}
	if err := c.create(e.name()+".rej", result{repo.ModeFile, text}); err != nil {
		c.g.Error("cannot open " + e.name() + ".rej: " + err.Error())
	}
}

// describe prints --stat, --numstat and --summary.
func (c *apply) describe(edits []edit) {
	var counts []changes.Count
	for _, e := range edits {
		n := changes.Count{Name: e.name(), Binary: e.Binary}
		for _, h := range e.Hunks {
			for _, l := range h.Lines {
				switch l.Op {
				case diff.Insert:
					n.Added++
				case diff.Delete:
					n.Deleted++
				}
			}
		}
		counts = append(counts, n)
	}
	if c.format&changes.Stat != 0 {
		c.printHistogram(edits, counts)
	}
	c.g.Out.Write(changes.New(c.r, changes.Options{Format: c.format & changes.NumStat}, nil).AppendStats(nil, counts))
	for i := 0; c.format&changes.Summary != 0 && i < len(edits); i++ {
		c.printSummary(&edits[i])
	}
}

// printHistogram follows other rules than that of git diff.
func (c *apply) printHistogram(edits []edit, counts []changes.Count) {
	names, most := 0, 1
	for i, n := range counts {
		names, most = max(names, len(c.r.Quote(edits[i].from)), len(c.r.Quote(n.Name))), max(most, n.Added+n.Deleted)
	}
	names = min(names, 50)
	scale := func(n int) int { return (n*min(most, 70-names) + most/2) / most }
	for _, n := range counts {
		if c.g.Out.WriteString(" " + changes.Fit(c.r.Quote(n.Name), names) + " |"); n.Binary {
			c.g.Out.WriteString("  Bin\n")
			continue
		}
		total := n.Added + n.Deleted
		c.g.Out.Printf("%5d %s%s\n", total, strings.Repeat("+", scale(n.Added)), strings.Repeat("-", scale(total)-scale(n.Added)))
	}
	c.g.Out.Write(changes.AppendTotals(nil, counts))
}

func (c *apply) printSummary(e *edit) {
	out, name := c.g.Out, " "+e.name()
	switch {
	case !e.Git && e.from == "":
		out.Printf(" create%s\n", name)
	case !e.Git && e.to == "":
		out.Printf(" delete%s\n", name)
	case e.from == "":
		out.Printf(" create mode %s%s\n", modeOf(e.New.Mode), name)
	case e.to == "":
		out.Printf(" delete mode %s%s\n", modeOf(e.Old.Mode), name)
	case e.Rename || e.Copy:
		out.Printf(" %s %s (%s%%)\n", map[bool]string{false: "rename", true: "copy"}[e.Copy], arrow(e.from, e.to), similarity(e.Preamble))
		name = ""
	}
	if e.Old.Mode != 0 && e.New.Mode != 0 && e.Old.Mode != e.New.Mode {
		out.Printf(" mode change %s => %s%s\n", modeOf(e.Old.Mode), modeOf(e.New.Mode), name)
	}
}

func arrow(from, to string) string {
	for dir := path.Dir(from); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(to, dir+"/"); ok {
			return dir + "/{" + from[len(dir)+1:] + " => " + rest + "}"
		}
	}
	return from + " => " + to
}

func similarity(header []byte) string {
	_, rest, _ := strings.Cut(string(header), "similarity index ")
	digits, _, _ := strings.Cut(rest, "%")
	return cmp.Or(digits, "0")
}
