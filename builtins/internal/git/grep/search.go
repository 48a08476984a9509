package grep

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
)

// file is a text with the numbers, from 0, of its selected lines.
type file struct {
	name, path string
	text       diff.Text
	hits       []int
	next       int // the line after the last one printed
}

func (c *grep) line(f *file, i int) []byte { return bytes.TrimSuffix(f.text.Line(i), []byte("\n")) }

func (c *grep) search(name, path string, data []byte) {
	f := file{name: name, path: path}
	c.selectLines(&f, data)
	binary := false
	if len(f.hits) > 0 && !c.text {
		attr := c.r.Attrs(path).Get("diff")
		binary = attr == repo.AttrUnset || attr != repo.AttrSet && repo.IsBinary(data)
	}
	if (len(f.hits) > 0 && !(binary && c.skipBinary)) == (c.summary == 'L') {
		return
	}
	c.g.Status = 0
	switch out := c.g.Out; {
	case c.summary == 'q':
		c.g.Abort(0)
	case c.summary == 'c':
		if !c.noName {
			c.field(name, ':')
		}
		out.WriteString(strconv.Itoa(len(f.hits)) + "\n")
	case c.summary != 0:
		c.field(name, '\n')
	case binary:
		out.WriteString("Binary file " + name + " matches\n")
		c.printed = true
	default:
		c.printHits(&f)
	}
}

func (c *grep) selectLines(f *file, data []byte) {
	if !c.invert && c.expr.needsPattern() {
		if start, _ := c.any.NextLine(data, 0); start < 0 {
			return
		}
	}
	f.text = diff.Split(data)
	for i := 0; i < f.text.Len() && (len(f.hits) != c.maxCount || c.allMatch); i++ {
		if c.expr.matches(c.line(f, i)) != c.invert {
			f.hits = append(f.hits, i)
		}
	}
	for e := c.expr; c.allMatch && e != nil; {
		wanted := e
		if e = nil; wanted.operator == "--or" {
			wanted, e = wanted.left, wanted.right
		}
		if !slices.ContainsFunc(f.hits, func(i int) bool { return wanted.matches(c.line(f, i)) }) {
			f.hits = nil
		}
	}
}

func (c *grep) field(text string, separator byte) {
	if c.g.Out.WriteString(text); c.nul {
		separator = 0
	}
	c.g.Out.WriteByte(separator)
}

func (c *grep) printHits(f *file) {
	for n, hit := range f.hits {
		from, until := max(hit-c.before, f.next), min(hit+c.after+1, f.text.Len())
		start := c.functionStart(f, hit)
		if c.whole {
			top, bottom := c.functionAround(f, hit)
			from, until = max(min(from, top), f.next), max(until, bottom)
		}
		if n+1 < len(f.hits) {
			until = min(until, f.hits[n+1])
		}
		if start >= 0 && start < from {
			c.printLine(f, start, '=')
		}
		for i := from; i < until; i++ {
			switch i {
			case hit:
				c.printLine(f, i, ':')
			case start:
				c.printLine(f, i, '=')
			default:
				c.printLine(f, i, '-')
			}
		}
	}
}

// functionStart returns the line that -p adds for a hit, or -1.
func (c *grep) functionStart(f *file, hit int) int {
	if c.whole && c.startsFunction(f, hit) {
		return -1
	}
	for i := hit - 1; c.function && i >= f.next; i-- {
		if c.startsFunction(f, i) {
			return i
		}
	}
	return -1
}

func (c *grep) startsFunction(f *file, i int) bool {
	_, ok := c.differ.Heading(f.path)(f.text.Line(i))
	return ok
}

// functionAround returns the lines that -W prints for a hit: its function, with the comment above it.
func (c *grep) functionAround(f *file, hit int) (top, bottom int) {
	blank := func(i int) bool { return len(bytes.TrimSpace(f.text.Line(i))) == 0 }
	for top = hit; top > f.next && !c.startsFunction(f, top); {
		top--
	}
	for top > f.next && !blank(top-1) && !c.startsFunction(f, top-1) {
		top--
	}
	for bottom = hit + 1; bottom < f.text.Len() && !c.startsFunction(f, bottom); {
		bottom++
	}
	for bottom > hit+1 && bottom < f.text.Len() && blank(bottom-1) {
		bottom--
	}
	return top, bottom
}

func (c *grep) printLine(f *file, i int, sign byte) {
	switch out := c.g.Out; {
	case !c.printed:
	case c.breaks && f.next == 0:
		out.WriteByte('\n')
	case (c.before+c.after > 0 || c.whole) && (f.next == 0 || i > f.next):
		out.WriteString("--\n")
	}
	if c.heading && f.next == 0 {
		c.g.Out.WriteString(f.name + "\n")
	}
	c.printed, f.next = true, i+1
	line := c.line(f, i)
	start, end := -1, -1
	if sign == ':' && (c.only || c.columns) {
		start, end = c.any.Find(line, 0)
	}
	if !c.only {
		c.printPiece(f, i, start, sign, line)
	}
	for ; c.only && start < end; start, end = c.any.Find(line, end) {
		c.printPiece(f, i, start, sign, line[start:end])
	}
}

func (c *grep) printPiece(f *file, i, column int, sign byte, text []byte) {
	if !c.noName && !c.heading {
		c.field(f.name, sign)
	}
	if c.numbers {
		c.field(strconv.Itoa(i+1), sign)
	}
	if c.columns && sign == ':' {
		c.field(strconv.Itoa(max(column, 0)+1), sign)
	}
	c.g.Out.Write(text)
	c.g.Out.WriteByte('\n')
}
