package ls

import (
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/quoting"
	"github.com/nacre-sh/nacre/builtins/internal/files/units"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// number is a field that is aligned to the right.
type number uint8

const (
	inodeNumber number = iota
	blockCount
	linkCount
	byteCount
	numberCount
)

// widths are those of the widest of each number in a listing.
type widths [numberCount]int

func (c *ls) appendNumber(b []byte, f *file, n number) []byte {
	switch {
	case f.Stat == nil:
		return append(b, '?')
	case n == inodeNumber:
		return strconv.AppendUint(b, f.Stat.Ino, 10)
	case n == blockCount:
		return c.blockUnit.Append(b, f.Stat.Blocks*units.StatBlock)
	case n == linkCount:
		return strconv.AppendUint(b, uint64(f.Stat.Nlink), 10)
	}
	return c.sizeUnit.Append(b, f.Stat.Size)
}

func (c *ls) measure(files []file) {
	c.widths = widths{}
	var room [24]byte
	for n, shown := range [numberCount]bool{c.inode, c.blocks, c.layout == long, c.layout == long} {
		for i := 0; shown && c.layout != commas && i < len(files); i++ {
			c.widths[n] = max(c.widths[n], len(c.appendNumber(room[:0], &files[i], number(n))))
		}
	}
}

// appendAligned appends a number at its width, and a space.
func (c *ls) appendAligned(b []byte, f *file, n number) []byte {
	var room [24]byte
	digits := c.appendNumber(room[:0], f, n)
	for i := len(digits); i < c.widths[n]; i++ {
		b = append(b, ' ')
	}
	return append(append(b, digits...), ' ')
}

// appendPrefix appends what stands before the name.
func (c *ls) appendPrefix(b []byte, f *file) []byte {
	if c.inode {
		b = c.appendAligned(b, f, inodeNumber)
	}
	if c.blocks {
		b = c.appendAligned(b, f, blockCount)
	}
	if c.layout == long {
		return c.appendDetails(b, f)
	}
	if c.context {
		b = append(b, "? "...)
	}
	return b
}

func (c *ls) appendDetails(b []byte, f *file) []byte {
	owner := abi.UserName + " "
	if c.numeric {
		owner = strconv.Itoa(abi.UserID) + " "
	}
	if f.Stat == nil {
		b = append(append(b, filemode.TypeLetter(f.Type)), "?????????"...)
		owner = "?" + strings.Repeat(" ", len(owner)-1)
	} else {
		b = filemode.Append(b, f.Stat.Mode)
	}
	b = c.appendAligned(append(b, ' '), f, linkCount)
	for _, shown := range [...]bool{!c.noOwner, !c.noGroup, c.author} {
		if shown {
			b = append(b, owner...)
		}
	}
	if c.context {
		b = append(b, "? "...)
	}
	return append(c.appendTime(c.appendAligned(b, f, byteCount), f), ' ')
}

func (c *ls) appendTime(b []byte, f *file) []byte {
	const halfYear = 31556952 / 2 * int64(time.Second)
	at, format := c.timeOf(f), c.timeFormats[0]
	t := time.Unix(0, at).In(c.now.Location())
	if f.Stat == nil {
		return append(append(b, strings.Repeat(" ", max(len(timefmt.Format(format, t))-1, 0))...), '?')
	}
	if t.After(c.now) { // it may have been written since ls began
		c.now = time.Now().In(c.now.Location())
	}
	if now := c.now.UnixNano(); now-halfYear < at && at <= now {
		format = c.timeFormats[1]
	}
	return timefmt.Append(b, format, t)
}

// special returns the characters that would be misread in a name.
func (c *ls) special() string {
	special := [...]string{markTypes: "*=>@|", markAll: "=>@|"}[c.marks]
	if c.quoting == quoting.Escape {
		special += " "
	}
	return special
}

func (c *ls) quote(name, special string) string {
	if c.quoting != quoting.Literal {
		name = c.quoting.Quote(name, special)
	}
	if c.hideControl {
		name = quoting.HideUnprintable(name, '?')
	}
	return name
}

func (c *ls) mark(mode abi.Mode) string {
	if c.marks == markNone || c.marks == markDirs && !mode.IsDir() || c.marks == markTypes && mode.IsRegular() {
		return ""
	}
	return filemode.Indicator(mode)
}

func (f *file) mode() abi.Mode {
	if f.Stat == nil {
		return f.Type
	}
	return f.Stat.Mode
}

// appendFile appends all that is shown of f.
func (c *ls) appendFile(b []byte, f *file) []byte {
	b = c.appendPrefix(b, f)
	if c.padNames && !f.isQuoted() {
		b = append(b, ' ')
	}
	if c.palette == nil {
		b = append(b, f.shown...)
	} else {
		b = c.palette.paint(b, f.shown, c.palette.colorOf(f))
	}
	if c.layout != long || f.Type != abi.ModeSymlink {
		return append(b, c.mark(f.mode())...)
	}
	if f.link == nil {
		return b
	}
	b = append(b, " -> "...)
	if target := c.quote(f.link.target, c.special()); c.palette == nil {
		b = append(b, target...)
	} else {
		b = c.palette.paint(b, target, c.palette.colorOfTarget(f.link))
	}
	if c.marks >= markTypes {
		b = append(b, c.mark(f.link.mode)...)
	}
	return b
}

func (c *ls) nameWidth(f *file) int {
	if c.padNames && !f.isQuoted() {
		return 1 + width.String(f.shown)
	}
	return width.String(f.shown)
}

// fileWidth returns the columns that appendFile takes.
func (c *ls) fileWidth(f *file) int {
	var room [64]byte
	return len(c.appendPrefix(room[:0], f)) + c.nameWidth(f) + len(c.mark(f.mode()))
}
