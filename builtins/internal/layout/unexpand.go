package layout

import "github.com/nacre-sh/nacre/internal/guest/command"

// unexpand turns spaces into tabs.
type unexpand struct {
	all, leadingOnly bool
	stops            tabStops
	line             unexpandLine
}

// unexpandLine is how far the current line has come.
type unexpandLine struct {
	column    int
	finished  bool // the rest is copied
	afterText bool
	held      int // spaces that may yet become a tab
	// loneSpace says that the first held space reached a stop alone. It becomes a tab only if another
	// blank follows.
	loneSpace bool
}

func (c *unexpand) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Replace the spaces of each line's indentation with tabs.")
	d.Flag("-a, --all", "replace them anywhere in a line").On(&c.all)
	d.Flag("--first-only", "replace only indentation, despite -a or -t").On(&c.leadingOnly)
	d.Flag("-t, --tabs=LIST", "set the tab stops, which are otherwise 8 apart; implies -a").Func(c.stops.add).On(&c.all)
	d.Flag("--stops=LIST, -NUM", "the same without -a").Func(c.stops.add)
	d.Rewrite(func(args []string) []string { return spellOutStops(args, "--stops=") })
	d.Note(tabsNote)
}

func (c *unexpand) Run(p *command.Proc) error {
	for in := range p.Inputs() {
		for chunk := in.Chunk(); len(chunk) > 0; chunk = in.Chunk() {
			for _, x := range chunk {
				if (x == ' ' || x == '\t') && !c.line.finished {
					c.addBlank(p.Out, x)
				} else {
					c.addText(p.Out, x)
				}
			}
		}
	}
	c.release(p.Out)
	return nil
}

func (c *unexpand) addBlank(out *command.Writer, x byte) {
	l := &c.line
	switch stop, ok := c.stops.next(l.column); {
	case !ok:
		c.addText(out, x)
		l.finished = true
	case x == ' ' && (l.afterText || l.column+1 < stop):
		l.column++
		l.held++
		l.loneSpace = l.loneSpace || l.column == stop
	default:
		if l.loneSpace {
			out.WriteByte('\t')
		}
		out.WriteByte('\t')
		l.column, l.held, l.loneSpace = stop, 0, false
	}
	l.afterText = false
}

func (c *unexpand) addText(out *command.Writer, x byte) {
	l := &c.line
	if l.held > 0 {
		c.release(out)
	}
	out.WriteByte(x)
	switch x {
	case '\n':
		*l = unexpandLine{}
		return
	case '\b':
		l.column = max(l.column-1, 0)
	default:
		l.column++
	}
	l.afterText, l.finished = true, l.finished || !c.all || c.leadingOnly
}

// release prints the spaces that were held.
func (c *unexpand) release(out *command.Writer) {
	l := &c.line
	if l.held > 1 && l.loneSpace {
		out.WriteByte('\t')
		l.held--
	}
	out.Repeat(' ', l.held)
	l.held, l.loneSpace = 0, false
}
