package changes

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// Count is a row of --stat.
type Count struct {
	// From is empty unless the file had another name.
	From, Name string
	// Added and Deleted are lines, or for a binary file its sizes after and before.
	Added, Deleted   int
	Binary, unmerged bool
	remark           string
}

func (d *Differ) count(list []Change) (counts []Count) {
	for _, c := range list {
		n := Count{Name: d.name(&c.New), unmerged: c.Status == Unmerged}
		switch {
		case c.Old.null:
			n.From = noFile
		case c.New.null:
			n.From, n.Name = n.Name, noFile
		case c.Old.Path != c.New.Path:
			n.From = d.name(&c.Old)
		}
		if d.compactSummary {
			n.remark = c.remark()
		}
		if !n.unmerged {
			before, after := d.content(&c.Old), d.content(&c.New)
			if n.Binary = d.isBinary(&c.Old, before) || d.isBinary(&c.New, after); !n.Binary {
				n.Deleted, n.Added = diff.Compare(before, after, d.lines).Count()
			} else if d.id(&c.Old) != d.id(&c.New) {
				n.Deleted, n.Added = len(before), len(after)
			}
		}
		if n.Binary || n.Added+n.Deleted > 0 || c.Status != Modified || c.Old.Mode != c.New.Mode {
			counts = append(counts, n)
		}
	}
	return counts
}

// remark is what --compact-summary adds to a name.
func (c *Change) remark() string {
	flag := func(s *Side) string {
		return map[repo.Mode]string{repo.ModeSymlink: "l", repo.ModeExecutable: "x"}[s.Mode]
	}
	switch before, after := flag(&c.Old), flag(&c.New); {
	case c.Status == Added && after == "":
		return " (new)"
	case c.Status == Added:
		return " (new +" + after + ")"
	case c.Status == Deleted:
		return " (gone)"
	case before == after:
		return ""
	case before == "l" || after == "":
		return " (mode -" + before + ")"
	default:
		return " (mode +" + after + ")"
	}
}

func (d *Differ) title(n Count) string {
	if n.From != "" {
		return d.arrow(n.From, n.Name) + n.remark
	}
	return d.r.Quote(n.Name) + n.remark
}

// AppendStats appends --numstat, --stat and --shortstat, as far as they were chosen.
func (d *Differ) AppendStats(b []byte, counts []Count) []byte {
	if len(counts) == 0 {
		return b
	}
	if d.Format&NumStat != 0 {
		for _, n := range counts {
			b = d.appendNumbers(b, n)
		}
	}
	if d.Format&Stat != 0 {
		b = AppendTotals(d.appendHistogram(b, counts), counts)
	}
	if d.Format&ShortStat != 0 {
		b = AppendTotals(b, counts)
	}
	return b
}

func (d *Differ) appendNumbers(b []byte, n Count) []byte {
	if n.Binary {
		b = append(b, "-\t-\t"...)
	} else {
		b = fmt.Appendf(b, "%d\t%d\t", n.Added, n.Deleted)
	}
	switch n.remark = ""; {
	case !d.NulTerminated:
		return append(b, d.title(n)+"\n"...)
	case n.From != "":
		b = append(b, "\x00"+n.From+"\x00"...)
	}
	return append(b, n.Name+"\x00"...)
}

// AppendTotals appends the last line of --stat.
func AppendTotals(b []byte, counts []Count) []byte {
	var files, added, deleted int
	for _, n := range counts {
		if !n.unmerged {
			files++
		}
		if !n.Binary {
			added, deleted = added+n.Added, deleted+n.Deleted
		}
	}
	b = append(b, " "+Plural(files, "file")+" changed"...)
	if files > 0 && (added > 0 || deleted == 0) {
		b = append(b, ", "+Plural(added, "insertion")+"(+)"...)
	}
	if files > 0 && (deleted > 0 || added == 0) {
		b = append(b, ", "+Plural(deleted, "deletion")+"(-)"...)
	}
	return append(b, '\n')
}

// Plural returns "1 NOUN" or "N NOUNs".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

func digits(n int) int { return len(strconv.Itoa(n)) }

// layout shares the width of --stat between names, numbers and bars. Most is the largest count.
func (d *Differ) layout(counts []Count) (names, numbers, bars, most int) {
	for _, n := range counts {
		switch names = max(names, width.String(d.title(n))); {
		case n.unmerged:
			bars = max(bars, len("Unmerged")-4)
		case n.Binary:
			bars, numbers = max(bars, 10+digits(n.Added)+digits(n.Deleted)), len("Bin")
		default:
			most = max(most, n.Added+n.Deleted)
		}
	}
	numbers, bars = max(numbers, digits(most)), max(bars, most)
	if d.barWidth > 0 {
		bars = min(bars, d.barWidth)
	}
	if d.nameWidth > 0 {
		names = min(names, d.nameWidth)
	}
	columns, _ := strconv.Atoi(d.r.Proc().Getenv("COLUMNS"))
	fixed := numbers + 6
	total := max(cmp.Or(d.statWidth, cmp.Or(max(columns, 0), 80)-d.Indent), 16+fixed)
	if names+fixed+bars > total {
		if share := total*3/8 - fixed; bars > share {
			bars = max(share, 6)
		}
		if d.barWidth > 0 {
			bars = min(bars, d.barWidth)
		}
		names = min(names, total-fixed-bars)
		bars = total - fixed - names
	}
	return names, numbers, bars, most
}

func (d *Differ) appendHistogram(b []byte, counts []Count) []byte {
	shown := counts
	if d.statCount > 0 {
		shown = counts[:min(d.statCount, len(counts))]
	}
	names, numbers, bars, most := d.layout(shown)
	for _, n := range shown {
		b = append(b, " "+Fit(d.title(n), names)+" | "...)
		switch {
		case n.unmerged:
			b = append(b, "Unmerged"...) // git 2.39 ends no line here
		case n.Binary && n.Added+n.Deleted == 0:
			b = fmt.Appendf(b, "%*s\n", numbers, "Bin")
		case n.Binary:
			b = fmt.Appendf(b, "%*s %d -> %d bytes\n", numbers, "Bin", n.Deleted, n.Added)
		default:
			b = fmt.Appendf(b, "%*d%s\n", numbers, n.Added+n.Deleted, bar(n.Added, n.Deleted, bars, most))
		}
	}
	if len(shown) < len(counts) {
		b = append(b, " ...\n"...)
	}
	return b
}

// Fit pads a name to some columns, or drops its start.
func Fit(name string, columns int) string {
	if width.String(name) > columns {
		for name != "" && width.String(name) > columns-3 {
			size, _ := width.First(name)
			name = name[size:]
		}
		name = "..." + name[max(strings.IndexByte(name, '/'), 0):]
	}
	return name + strings.Repeat(" ", max(columns-width.String(name), 0))
}

func bar(added, deleted, columns, most int) string {
	if added+deleted == 0 {
		return ""
	}
	if columns <= most {
		scale := func(n int) int { return min(n, 1) + n*(columns-1)/most }
		total := max(scale(added+deleted), min(added, 1)+min(deleted, 1))
		if added < deleted {
			added, deleted = scale(added), total-scale(added)
		} else {
			added, deleted = total-scale(deleted), scale(deleted)
		}
	}
	return " " + strings.Repeat("+", added) + strings.Repeat("-", deleted)
}
