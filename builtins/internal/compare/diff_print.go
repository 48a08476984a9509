package compare

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// layout is the options that say how differences look.
type layout struct {
	style   style
	heading diff.Heading
	formats mergeFormats

	width, tabSize                     int
	expandTabs, initialTab, trimBlanks bool
	leftOnly, hideCommon               bool
	color                              bool
	palette                            [len(roleNames)]string
}

// role is what a piece of output is, which decides its color.
type role uint8

const (
	roleReset role = iota
	roleHeader
	roleInserted
	roleDeleted
	roleNumbers
)

// roleNames are the keys of --palette.
var roleNames = [...]string{"rs", "hd", "ad", "de", "ln"}

func (l *layout) declare(d *command.Decl) {
	l.width, l.tabSize, l.palette = 130, 8, [...]string{"0", "1", "32", "31", "36"}
	d.Flag("-W, --width=NUM", "with -y, fill NUM (130) columns").Func(setNumber(&l.width, 1, "width"))
	d.Flag("--left-column", "with -y, print common lines on the left alone").On(&l.leftOnly)
	d.Flag("--suppress-common-lines", "with -y, leave common lines out").On(&l.hideCommon)
	d.Flag("-t, --expand-tabs", "print tabs as spaces").On(&l.expandTabs)
	d.Flag("-T, --initial-tab", "put a tab before each line, so that its own tabs line up").On(&l.initialTab)
	d.Flag("--tabsize=NUM", "set tab stops every NUM (8) columns").Func(setNumber(&l.tabSize, 1, "tabsize"))
	d.Flag("--suppress-blank-empty", "put no space before an empty line").On(&l.trimBlanks)
	d.Flag("--color[=WHEN]", "use color: always, never, or auto, which means never").Func(func(when string) error {
		if l.color = when == "always"; !l.color && when != "" && when != "auto" && when != "never" {
			return usageError("diff", "invalid color '"+when+"'")
		}
		return nil
	})
	d.Flag("--palette=COLORS", "set the colors, as in rs=0:hd=1:ad=32:de=31:ln=36").Func(l.setPalette)
}

func (l *layout) setPalette(colors string) error {
	for entry := range strings.FieldsFuncSeq(colors, func(r rune) bool { return r == ':' }) {
		name, code, _ := strings.Cut(entry, "=")
		i := slices.Index(roleNames[:], name)
		if i < 0 {
			return errors.New("unparsable value for --palette")
		}
		l.palette[i] = code
	}
	return nil
}

// needsFinalNewline reports whether the style has no way to show that a last line lacks its newline.
func (l *layout) needsFinalNewline() bool { return l.style == styleEd || l.style == styleForwardEd }

// silentIfSame reports whether files that do not differ give no output.
func (l *layout) silentIfSame() bool {
	return l.style != styleMerged && (l.style != styleSideBySide || l.hideCommon)
}

// printer prints the differences of two files.
type printer struct {
	*layout
	*diff.Script
	out  *command.Writer
	utf8 bool
}

func (p *printer) print(names [2]string, hunks []diff.Hunk) {
	switch p.style {
	case styleUnified:
		p.printUnified(names, hunks)
	case styleContext:
		p.printContext(names, hunks)
	case styleSideBySide:
		p.printColumns(hunks)
	case styleMerged:
		p.printMerged(hunks)
	case styleEd:
		for _, h := range slices.Backward(hunks) {
			p.printEd(h)
		}
	default:
		for _, h := range hunks {
			p.printCommand(h)
		}
	}
}

func (p *printer) paint(r role) {
	if p.color {
		p.out.WriteString("\x1b[" + p.palette[r] + "m")
	}
}

func (p *printer) painted(r role, text string) {
	p.paint(r)
	p.out.WriteString(text)
	p.paint(roleReset)
}

func hasNewline(line []byte) bool { return len(line) > 0 && line[len(line)-1] == '\n' }

func chomp(line []byte) []byte {
	if hasNewline(line) {
		return line[:len(line)-1]
	}
	return line
}

// line prints a line after its mark, in the color of r unless that is roleReset.
func (p *printer) line(r role, mark byte, line []byte) {
	if r != roleReset {
		p.paint(r)
	}
	text := chomp(line)
	var room [2]byte
	prefix := p.appendPrefix(room[:0], mark, len(text) == 0)
	p.out.Commit(append(p.out.Reserve(len(prefix)), prefix...))
	if p.style == styleUnified {
		prefix = nil
	}
	p.text(text, prefix)
	if r != roleReset {
		p.paint(roleReset)
	}
	if p.out.WriteByte('\n'); len(text) == len(line) {
		p.out.WriteString(diff.NoNewline)
	}
}

func (p *printer) appendPrefix(b []byte, mark byte, empty bool) []byte {
	unified, bare := p.style == styleUnified, empty && p.trimBlanks
	if mark != ' ' || !bare && !(unified && p.initialTab) {
		b = append(b, mark)
	}
	switch {
	case bare:
	case p.initialTab:
		b = append(b, '\t')
	case !unified:
		b = append(b, ' ')
	}
	return b
}

// text prints part of a file. Where tabs are expanded, the prefix is repeated after a carriage return.
func (p *printer) text(text, prefix []byte) {
	if !p.expandTabs {
		p.out.Write(text)
		return
	}
	column := 0
	for i, c := range text {
		switch {
		case c == '\t':
			p.out.Repeat(' ', p.tabSize-column%p.tabSize)
			column = 0
			continue
		case c == '\b' && column == 0:
			continue
		case c == '\b':
			column--
		case c == '\r' || c == '\n':
			column = 0
		case c >= ' ' && c < 0x7f:
			column++
		}
		if p.out.WriteByte(c); c == '\r' && i+1 < len(text) {
			p.out.Commit(append(p.out.Reserve(len(prefix)), prefix...))
		}
	}
}

// span writes a range as its first and last line. An empty one is known by the line before it.
func span(r diff.Range, separator string) string {
	if r.Len() > 1 {
		return strconv.Itoa(r.Start+1) + separator + strconv.Itoa(r.End)
	}
	return strconv.Itoa(r.End)
}

func edCommand(h diff.Hunk) string {
	switch {
	case h.Old.Len() == 0:
		return "a"
	case h.New.Len() == 0:
		return "d"
	}
	return "c"
}

// printCommand prints a hunk in one of the styles that have no context and run from the top down.
func (p *printer) printCommand(h diff.Hunk) {
	switch p.style {
	case styleForwardEd:
		p.out.WriteString(edCommand(h) + span(h.Old, " ") + "\n")
		if h.New.Len() > 0 {
			p.text(chomp(p.New.Lines(h.New)), nil)
			p.out.WriteString("\n.\n")
		}
	case styleRCS:
		if h.Old.Len() > 0 {
			p.out.Printf("d%d %d\n", h.Old.Start+1, h.Old.Len())
		}
		if h.New.Len() > 0 {
			p.out.Printf("a%d %d\n", h.Old.End, h.New.Len())
			p.text(p.New.Lines(h.New), nil)
		}
	default:
		p.painted(roleNumbers, span(h.Old, ",")+edCommand(h)+span(h.New, ","))
		p.out.WriteByte('\n')
		for i := h.Old.Start; i < h.Old.End; i++ {
			p.line(roleDeleted, '<', p.Old.Line(i))
		}
		if edCommand(h) == "c" {
			p.out.WriteString("---\n")
		}
		for i := h.New.Start; i < h.New.End; i++ {
			p.line(roleInserted, '>', p.New.Line(i))
		}
	}
}

func (p *printer) printEd(h diff.Hunk) {
	p.out.WriteString(span(h.Old, ",") + edCommand(h) + "\n")
	inserting := h.New.Len() > 0
	for line := range bytes.Lines(p.New.Lines(h.New)) {
		if !inserting {
			p.out.WriteString("a\n")
		}
		// A lone dot would end the insertion, so it goes in doubled and is then cut.
		if inserting = string(chomp(line)) != "."; inserting {
			p.text(chomp(line), nil)
			p.out.WriteByte('\n')
		} else {
			p.out.WriteString("..\n.\ns/.//\n")
		}
	}
	if inserting {
		p.out.WriteString(".\n")
	}
}

func (p *printer) printNames(first, second string) {
	p.painted(roleHeader, first)
	p.out.WriteByte('\n')
	p.painted(roleHeader, second)
	p.out.WriteByte('\n')
}

func (p *printer) printHeading(text []byte) {
	if text != nil {
		p.out.WriteByte(' ')
		p.out.Write(text)
	}
	p.out.WriteByte('\n')
}

func (p *printer) printUnified(names [2]string, hunks []diff.Hunk) {
	p.printNames("--- "+names[0], "+++ "+names[1])
	for i, heading := range p.Headings(hunks, p.heading) {
		p.painted(roleNumbers, string(hunks[i].AppendHeader(nil)))
		p.printHeading(heading)
		for op, line := range p.Lines(hunks[i]) {
			r := roleReset
			switch op {
			case diff.Delete:
				r = roleDeleted
			case diff.Insert:
				r = roleInserted
			}
			p.line(r, byte(op), line)
		}
	}
}

func (p *printer) printContext(names [2]string, hunks []diff.Hunk) {
	p.printNames("*** "+names[0], "--- "+names[1])
	for i, heading := range p.Headings(hunks, p.heading) {
		h := hunks[i]
		p.out.WriteString("***************")
		p.printHeading(heading)
		p.painted(roleNumbers, "*** "+span(h.Old, ",")+" ****")
		p.printHalf(&p.Old, h.Old, h.Edits, diff.Delete)
		p.painted(roleNumbers, "--- "+span(h.New, ",")+" ----")
		p.printHalf(&p.New, h.New, h.Edits, diff.Insert)
	}
}

// printHalf prints the side of a context hunk that op changes, unless it changes nothing.
func (p *printer) printHalf(text *diff.Text, r diff.Range, edits []diff.Edit, op diff.Op) {
	p.out.WriteByte('\n')
	color, sides := roleDeleted, func(e diff.Edit) (this, other diff.Range) { return e.Old, e.New }
	if op == diff.Insert {
		color, sides = roleInserted, func(e diff.Edit) (this, other diff.Range) { return e.New, e.Old }
	}
	marks, changed := bytes.Repeat([]byte{' '}, r.Len()), false
	for _, e := range edits {
		this, other := sides(e)
		for i := this.Start; i < this.End; i++ {
			if marks[i-r.Start], changed = byte(op), true; other.Len() > 0 {
				marks[i-r.Start] = '!'
			}
		}
	}
	for i := r.Start; changed && i < r.End; i++ {
		p.line(color, marks[i-r.Start], text.Line(i))
	}
}

// eachStretch visits the hunks and, as hunks without edits, what lies before, between and after them.
func (p *printer) eachStretch(hunks []diff.Hunk, visit func(h diff.Hunk)) {
	var gap diff.Hunk
	visitGap := func(oldEnd, newEnd int) {
		if gap.Old.End, gap.New.End = oldEnd, newEnd; gap.Old.Len()+gap.New.Len() > 0 {
			visit(gap)
		}
	}
	for _, h := range hunks {
		visitGap(h.Old.Start, h.New.Start)
		visit(h)
		gap.Old.Start, gap.New.Start = h.Old.End, h.New.End
	}
	visitGap(p.Old.Len(), p.New.Len())
}
