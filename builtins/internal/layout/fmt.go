package layout

import (
	"bytes"
	"math"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// reflow is fmt, which fills paragraphs.
type reflow struct {
	crown, tagged, splitOnly, uniform bool
	width, goal                       int64
	widthText, goalText               string
	prefixText                        string

	prefix     string // without the spaces around it
	prefixLead int    // how many came before it
	prefixFull int    // its length with those after it

	in        *command.Reader
	out       *command.Writer
	line      fmtLine
	paragraph paragraph
	sawTabs   bool // and so may print them
}

// fmtLine is a line of input, read as far as its first word.
type fmtLine struct {
	rest         []byte
	exists       bool
	terminated   bool
	prefixIndent int
	column       int // where rest begins
}

func (c *reflow) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Fill each paragraph, with lines of nearly equal length.")
	d.InputErrors("cannot open %s for reading", "")
	d.Flag("-w, --width=N, -NUM", "keep lines under N columns instead of 75").String(&c.widthText)
	d.Flag("-g, --goal=N", "aim at N columns instead of 93% of the width").String(&c.goalText)
	d.Flag("-c, --crown-margin", "keep the indentation of a paragraph's first two lines").On(&c.crown)
	d.Flag("-t, --tagged-paragraph", "the same, where those two must differ").On(&c.tagged)
	d.Flag("-p, --prefix=STRING", "fill only the lines that begin with STRING, and keep it").String(&c.prefixText)
	d.Flag("-s, --split-only", "break long lines, but join none").On(&c.splitOnly)
	d.Flag("-u, --uniform-spacing", "put one space between words and two after sentences").On(&c.uniform)
}

func (c *reflow) prepare() (err error) {
	const maxWidth = 2500
	if c.width = 75; c.widthText != "" {
		if c.width, err = command.ParseBounded(c.widthText, 0, maxWidth, "width"); err != nil {
			return err
		}
	}
	if c.goal = c.width * 187 / 200; c.goalText != "" {
		if c.goal, err = command.ParseBounded(c.goalText, 0, c.width, "width"); c.widthText == "" {
			c.width = c.goal + 10
		}
	}
	full := strings.TrimLeft(c.prefixText, " ")
	c.prefix, c.prefixLead, c.prefixFull = strings.TrimRight(full, " "), len(c.prefixText)-len(full), len(full)
	return err
}

func (c *reflow) Run(p *command.Proc) error {
	if err := c.prepare(); err != nil {
		return err
	}
	for in := range p.Inputs() {
		c.in, c.out, c.sawTabs, c.paragraph.otherIndent = in, p.Out, false, 0
		for c.nextLine(); c.line.exists; {
			if c.line.prefixIndent >= c.prefixLead && c.hasWords() {
				c.fillParagraph()
			} else {
				c.copyLine()
				c.nextLine()
			}
		}
	}
	return nil
}

func (c *reflow) nextLine() {
	l := &c.line
	text := c.in.Line('\n')
	*l = fmtLine{exists: len(text) > 0}
	l.rest, l.terminated = bytes.CutSuffix(text, []byte("\n"))
	if c.skipBlanks(); c.prefix == "" {
		l.prefixIndent = min(c.prefixLead, l.column)
		return
	}
	l.prefixIndent = l.column
	for i := range len(c.prefix) {
		if len(l.rest) == 0 || l.rest[0] != c.prefix[i] {
			return
		}
		l.rest, l.column = l.rest[1:], l.column+1
	}
	c.skipBlanks()
}

func (c *reflow) skipBlanks() {
	for l := &c.line; len(l.rest) > 0 && ascii.IsBlank(l.rest[0]); l.rest = l.rest[1:] {
		if l.rest[0] == '\t' {
			l.column, c.sawTabs = l.column+tabWidth-l.column%tabWidth, true
		} else {
			l.column++
		}
	}
}

func (c *reflow) hasWords() bool {
	return len(c.line.rest) > 0 && c.line.column >= c.line.prefixIndent+c.prefixFull
}

// copyLine prints a line that is blank or lacks the prefix.
func (c *reflow) copyLine() {
	l := &c.line
	begun := l.column > l.prefixIndent || len(l.rest) > 0
	if begun {
		matched := c.prefix[:min(len(c.prefix), l.column-l.prefixIndent)]
		c.printSpace(0, l.prefixIndent)
		c.out.WriteString(matched)
		if len(l.rest) > 0 {
			c.printSpace(l.prefixIndent+len(matched), l.column)
		}
		c.out.Write(l.rest)
	}
	if l.terminated || begun && len(l.rest) == 0 && l.column >= l.prefixIndent+len(c.prefix) {
		c.out.WriteByte('\n')
	}
}

func (c *reflow) fillParagraph() {
	g := &c.paragraph
	g.start(c.line.prefixIndent, c.line.column)
	continues := func() bool { return c.line.prefixIndent == g.prefixIndent && c.hasWords() }
	c.readWords()
	c.chooseIndent(continues())
	if !c.splitOnly && (c.crown || !c.tagged || c.line.column != g.firstIndent) {
		for continues() && c.line.column == g.otherIndent {
			c.readWords()
		}
	}
	last := &g.words[len(g.words)-1]
	last.period, last.final = true, true
	g.chooseBreaks(int(c.width), int(c.goal))
	c.printLines(len(g.words))
}

// chooseIndent sets the indentation of the lines after the first. If the paragraph goes on, its
// second line begins at the current column.
func (c *reflow) chooseIndent(continues bool) {
	const taggedIndent = 3
	switch g := &c.paragraph; {
	case c.splitOnly, !c.crown && !c.tagged, c.crown && !continues:
		g.otherIndent = g.firstIndent
	case c.crown, continues && c.line.column != g.firstIndent:
		g.otherIndent = c.line.column
	case g.otherIndent != g.firstIndent: // the last paragraph's still serves
	case g.firstIndent == 0:
		g.otherIndent = taggedIndent
	default:
		g.otherIndent = 0
	}
}

// readWords adds the current line to the paragraph, and moves to the next.
func (c *reflow) readWords() {
	l, g := &c.line, &c.paragraph
	for len(l.rest) > 0 {
		n := 1
		for n < len(l.rest) && l.rest[n] != ' ' && l.rest[n]-'\t' > '\r'-'\t' {
			n++
		}
		for len(g.text)+n > maxParagraphBytes && len(g.words) > 0 {
			c.printEarly()
		}
		text := l.rest[:n]
		w := newWord(text)
		l.rest, l.column = l.rest[n:], l.column+n
		end := l.column
		c.skipBlanks()
		w.space = l.column - end
		last := len(l.rest) == 0
		if w.final = last && !l.terminated || w.period && (last || w.space > 1); last || c.uniform {
			if w.space = 1; w.final {
				w.space = 2
			}
		}
		if len(g.words) == maxParagraphWords {
			c.printEarly()
		}
		g.words, g.text = append(g.words, w), append(g.text, text...)
	}
	c.nextLine()
}

// printEarly prints most of a paragraph that has grown too long to weigh whole.
func (c *reflow) printEarly() {
	const lineCredit = 9 // favours a later break
	g := &c.paragraph
	c.chooseIndent(true)
	g.chooseBreaks(int(c.width), int(c.goal))
	split, best := len(g.words), int64(math.MaxInt64/2)
	for i := g.words[0].nextLine; i < len(g.words); i = g.words[i].nextLine {
		if cost := g.costFrom(i) - g.costFrom(g.words[i].nextLine); cost < best {
			split, best = i, cost
		}
		best += lineCredit
	}
	c.printLines(split)
}

// printLines prints the paragraph's first n words, and removes them.
func (c *reflow) printLines(n int) {
	g := &c.paragraph
	text := g.text
	for i, indent := 0, g.firstIndent; i < n; indent = g.otherIndent {
		c.printSpace(0, g.prefixIndent)
		c.out.WriteString(c.prefix)
		column, target := g.prefixIndent+len(c.prefix), indent
		for end := g.words[i].nextLine; i < end; i++ {
			w := &g.words[i]
			c.printSpace(column, target)
			c.out.Write(text[:w.length])
			text, column = text[w.length:], max(column, target)+w.length
			target = column + w.space
		}
		g.lastLength = column
		c.out.WriteByte('\n')
	}
	g.words, g.text = append(g.words[:0], g.words[n:]...), append(g.text[:0], text...)
}

func (c *reflow) printSpace(column, target int) {
	if stop := target - target%tabWidth; c.sawTabs && column+1 < stop {
		c.out.Repeat('\t', stop/tabWidth-column/tabWidth)
		column = stop
	}
	c.out.Repeat(' ', target-column)
}
