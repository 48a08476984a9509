// Package combined compares the result of a merge with all its parents at once, as git's -c and
// --cc do.
package combined

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/nacre-sh/nacre/internal/diff"
)

// MaxParents is the most that can be compared.
const MaxParents = 64

// parentSet has a bit for each parent.
type parentSet uint64

// lostLine is a line that some parents have and the result lacks.
type lostLine struct {
	text []byte
	in   parentSet
}

// row is a line of the result, with what was lost above it. One more row stands for the end.
type row struct {
	lost    []lostLine
	addedTo parentSet
	shown   bool
	// lead marks context before a hunk, whose lost lines stay hidden.
	lead bool
}

type comparison struct {
	result           diff.Text
	rows             []row
	parents, context int
}

// AppendHunks appends the hunks. With dense it leaves out those that only take one side's version.
func AppendHunks(b []byte, parents [][]byte, result []byte, options diff.Options, dense bool) []byte {
	c := comparison{result: diff.Split(result), parents: len(parents), context: options.Context}
	c.rows = make([]row, c.result.Len()+1)
	options.Context = 0
	for n, parent := range parents {
		script := diff.Compare(parent, result, options)
		for _, edit := range script.Edits {
			at := &c.rows[edit.New.Start]
			at.lost = mergeLost(at.lost, &script.Old, edit.Old, 1<<n, options.Ignore)
			for i := edit.New.Start; i < edit.New.End; i++ {
				c.rows[i].addedTo |= 1 << n
			}
		}
	}
	for i, r := range c.rows {
		c.rows[i].shown = r.addedTo != 0 || r.lost != nil
	}
	if dense {
		c.hideOneSided()
	}
	c.addContext()
	return c.appendRows(b)
}

func bare(line []byte) []byte { return bytes.TrimSuffix(line, []byte{'\n'}) }

func alike(a, b []byte, ignore diff.Ignore) bool {
	return bytes.Equal(a, b) || ignore != diff.Ignore{} &&
		len(diff.Compare(append(slices.Clip(a), '\n'), append(slices.Clip(b), '\n'), diff.Options{Algorithm: diff.Git, Ignore: ignore}).Edits) == 0
}

// mergeLost adds the lines that one more parent lost, sharing a longest common subsequence.
func mergeLost(lost []lostLine, text *diff.Text, r diff.Range, parent parentSet, ignore diff.Ignore) []lostLine {
	line := func(j int) []byte { return bare(text.Line(r.Start + j - 1)) }
	stride := r.Len() + 1
	common := make([]int32, (len(lost)+1)*stride)
	for i := 1; i <= len(lost); i++ {
		for j := 1; j < stride; j++ {
			if at := i*stride + j; alike(lost[i-1].text, line(j), ignore) {
				common[at] = common[at-stride-1] + 1
			} else {
				common[at] = max(common[at-1], common[at-stride])
			}
		}
	}
	var merged []lostLine
	for i, j := len(lost), r.Len(); i > 0 || j > 0; {
		switch at := i*stride + j; {
		case i > 0 && j > 0 && alike(lost[i-1].text, line(j), ignore):
			merged, i, j = append(merged, lostLine{lost[i-1].text, lost[i-1].in | parent}), i-1, j-1
		case i == 0 || j > 0 && common[at-1] >= common[at-stride]:
			merged, j = append(merged, lostLine{line(j), parent}), j-1
		default:
			merged, i = append(merged, lost[i-1]), i-1
		}
	}
	slices.Reverse(merged)
	return merged
}

// next returns the first row from at on that is shown or not, or the number of rows.
func (c *comparison) next(at int, shown bool) int {
	for at < len(c.rows) && c.rows[at].shown != shown {
		at++
	}
	return at
}

// contextStart is where the context after a run starts: a row that only loses lines is context too.
func (c *comparison) contextStart(end int) int {
	if c.rows[end-1].addedTo == 0 {
		return end - 1
	}
	return end
}

// hunkEnd returns the end of the runs, from start on, that lie within each other's context.
func (c *comparison) hunkEnd(start int) int {
	for {
		end := c.next(start, false)
		if start = c.next(end, true); start == len(c.rows) || start >= c.contextStart(end)+c.context {
			return end
		}
	}
}

func (c *comparison) show(start, end int, shown bool) {
	for i := start; i < min(end, len(c.rows)); i++ {
		c.rows[i].shown = shown
	}
}

func (c *comparison) hideOneSided() {
	for start := c.next(0, true); start < len(c.rows); {
		end := c.hunkEnd(start)
		var sides []parentSet
		for _, r := range c.rows[start:end] {
			if r.addedTo != 0 {
				sides = append(sides, r.addedTo)
			}
			for _, line := range r.lost {
				sides = append(sides, line.in)
			}
		}
		if len(slices.Compact(sides)) == 1 && sides[0] != 1<<c.parents-1 {
			c.show(start, end, false)
		}
		start = c.next(end, true)
	}
}

func (c *comparison) addContext() {
	for start := c.next(0, true); start < len(c.rows); {
		for i := max(start-c.context, 0); i < start; i++ {
			c.rows[i].lead, c.rows[i].shown = !c.rows[i].shown, true
		}
		end := c.hunkEnd(start)
		following := c.next(end, true)
		c.show(start, max(end, c.contextStart(end)+c.context), true)
		start = following
	}
}

func (c *comparison) appendRows(b []byte) []byte {
	passed := make([]int, c.parents)
	for at := 0; ; {
		start := c.next(at, true)
		if start == len(c.rows) {
			return b
		}
		end := c.next(start, false)
		marker := bytes.Repeat([]byte{'@'}, c.parents+1)
		b = append(b, marker...)
		unshown, size := 0, min(end, c.result.Len())-start
		for _, r := range c.rows[start:end] {
			if c.context == 0 && r.addedTo == 0 {
				unshown++
			}
		}
		for n := range passed {
			first, count := passed[n]+c.count(at, start, n), c.count(start, end, n)
			b, passed[n] = fmt.Appendf(b, " -%d,%d", first+1, uint64(count-unshown)), first+count
		}
		b = fmt.Appendf(b, " +%d,%d %s%s\n", start+1, uint64(size-unshown), marker, c.heading(at, start))
		for at = start; at < end; at++ {
			b = c.appendRow(b, at)
		}
	}
}

// count returns how many lines of parent n some rows cover.
func (c *comparison) count(start, end, n int) (lines int) {
	for i := start; i < end; i++ {
		for _, line := range c.rows[i].lost {
			lines += int(line.in >> n & 1)
		}
		if i < c.result.Len() && c.rows[i].addedTo>>n&1 == 0 {
			lines++
		}
	}
	return lines
}

// heading returns the last line between two hunks that starts as an identifier does. Git cuts it
// to 40 bytes, and then drops one more.
func (c *comparison) heading(start, end int) string {
	for i := end - 1; i >= start; i-- {
		if _, ok := diff.GitHeading(c.result.Line(i)); ok {
			line := c.result.Line(i)
			if line = bytes.TrimRight(line[:min(len(line), 40)], " \t\r\n"); len(line) > 1 {
				return " " + string(line[:len(line)-1])
			}
			break
		}
	}
	return ""
}

func (c *comparison) appendRow(b []byte, at int) []byte {
	r := c.rows[at]
	if !r.lead {
		for _, line := range r.lost {
			b = c.appendLine(b, line.in, '-', line.text)
		}
	}
	if at < c.result.Len() && (c.context > 0 || r.addedTo != 0) {
		b = c.appendLine(b, r.addedTo, '+', bare(c.result.Line(at)))
	}
	return b
}

func (c *comparison) appendLine(b []byte, set parentSet, mark byte, text []byte) []byte {
	for n := range c.parents {
		if set>>n&1 != 0 {
			b = append(b, mark)
		} else {
			b = append(b, ' ')
		}
	}
	return append(append(b, text...), '\n')
}
