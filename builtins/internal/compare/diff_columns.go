package compare

import (
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// columns prints two files side by side.
type columns struct {
	*printer
	half   int // the width of each file
	second int // the column at which the second starts
}

func (p *printer) printColumns(hunks []diff.Hunk) {
	const gutter = 3
	stop := p.tabSize
	if p.expandTabs {
		stop = 1
	}
	c := columns{printer: p, second: (p.width + stop + gutter) / (2 * stop) * stop}
	if c.half = max(min(c.second-gutter, p.width-c.second), 0); c.half == 0 {
		c.second = p.width
	}
	p.eachStretch(hunks, func(h diff.Hunk) {
		switch {
		case h.Edits != nil:
			c.rows(h, min(h.Old.Len(), h.New.Len()), "|><")
		case p.hideCommon:
		case p.leftOnly:
			c.rows(diff.Hunk{Old: h.Old}, 0, " )(")
		default:
			c.rows(h, min(h.Old.Len(), h.New.Len()), " )(")
		}
	})
}

// rows prints some pairs of lines, then the other new ones, then the other old ones, each kind with its mark.
func (c *columns) rows(h diff.Hunk, pairs int, marks string) {
	for i := range pairs {
		c.row(c.Old.Line(h.Old.Start+i), marks[0], c.New.Line(h.New.Start+i))
	}
	for i := h.New.Start + pairs; i < h.New.End; i++ {
		c.row(nil, marks[1], c.New.Line(i))
	}
	for i := h.Old.Start + pairs; i < h.Old.End; i++ {
		c.row(c.Old.Line(i), marks[2], nil)
	}
}

func (c *columns) row(left []byte, mark byte, right []byte) {
	switch {
	case mark == '<':
		c.paint(roleDeleted)
		defer c.paint(roleReset)
	case mark == '>':
		c.paint(roleInserted)
		defer c.paint(roleReset)
	case mark == '|' && !hasNewline(right) && hasNewline(left):
		mark = '/'
	case mark == '|' && !hasNewline(left) && hasNewline(right):
		mark = '\\'
	}
	column := c.cell(chomp(left), 0)
	if mark != ' ' {
		column = c.pad(column, (c.half+c.second-1)/2) + 1
		c.out.WriteByte(mark)
	}
	if text := chomp(right); len(text) > 0 {
		c.cell(text, c.pad(column, c.second))
	}
	if hasNewline(left) || hasNewline(right) {
		c.out.WriteByte('\n')
	}
}

// pad moves from one column to another, and returns that.
func (c *columns) pad(from, to int) int {
	for next := from + c.tabSize - from%c.tabSize; !c.expandTabs && next <= to; next += c.tabSize {
		c.out.WriteByte('\t')
		from = next
	}
	c.out.Repeat(' ', to-from)
	return to
}

// cursor is a place in a cell: where the text has got to, and where the part that fits has.
type cursor struct{ text, shown int }

// cell prints as much of text as fits in a column that starts at indent, and returns its width.
func (c *columns) cell(text []byte, indent int) int {
	var at cursor
	for len(text) > 0 {
		size := 1
		switch text[0] {
		case '\t':
			at = c.tab(at)
		case '\b':
			at = c.backspace(at)
		case '\r':
			c.out.WriteByte('\r')
			c.pad(0, indent)
			at = cursor{}
		default:
			var cells, room int
			size, cells, room = c.measure(text)
			if at.text += cells; at.text+room <= c.half {
				at.shown = at.text
				c.out.Write(text[:size])
			}
		}
		text = text[size:]
	}
	return at.shown
}

// measure returns the size and width of the first character. One that has no width, and is not part
// of the one before, needs a column of room all the same.
func (c *columns) measure(text []byte) (size, cells, room int) {
	r, size := utf8.DecodeRune(text)
	switch {
	case r >= ' ' && r < 0x7f:
		return 1, 1, 0
	case r == 0 || r == '\f' || r == '\v' || r >= 0x80 && (size == 1 || !c.utf8):
		return 1, 0, 1
	}
	return size, max(width.Rune(r), 0), 0
}

func (c *columns) tab(at cursor) cursor {
	stop := at.text + c.tabSize - at.text%c.tabSize
	switch {
	case at.text != at.shown:
	case c.expandTabs:
		at.shown = c.pad(at.shown, min(stop, c.half))
	case stop < c.half:
		c.out.WriteByte('\t')
		at.shown = stop
	}
	return cursor{stop, at.shown}
}

func (c *columns) backspace(at cursor) cursor {
	if at.text == 0 {
		return at
	}
	if at.text--; at.text >= c.half {
		return at
	}
	if c.out.Repeat(' ', at.text-at.shown); at.shown > at.text {
		c.out.WriteByte('\b')
	}
	return cursor{at.text, at.text}
}
