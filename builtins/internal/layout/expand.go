package layout

import "github.com/nacre-sh/nacre/internal/guest/command"

// expand turns tabs into spaces.
type expand struct {
	leadingOnly bool
	stops       tabStops
}

func (c *expand) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Replace tabs with spaces.")
	d.Rewrite(func(args []string) []string { return spellOutStops(args, "-t") })
	d.Flag("-i, --initial", "replace only the tabs in a line's indentation").On(&c.leadingOnly)
	d.Flag("-t, --tabs=LIST, -NUM", "set the tab stops, which are otherwise 8 apart").Func(c.stops.add)
	d.Note(tabsNote)
}

func (c *expand) Run(p *command.Proc) error {
	column, converting := 0, true
	for in := range p.Inputs() {
		for chunk := in.Chunk(); len(chunk) > 0; chunk = in.Chunk() {
			copied := 0
			for i, x := range chunk {
				switch {
				case x == '\n':
					column, converting = 0, true
				case x == '\t' && converting:
					stop, _ := c.stops.next(column)
					p.Out.Write(chunk[copied:i])
					p.Out.Repeat(' ', stop-column)
					column, copied = stop, i+1
				case x != ' ' && c.leadingOnly:
					converting = false
				case x == '\b':
					column = max(column-1, 0)
				default:
					column++
				}
			}
			p.Out.Write(chunk[copied:])
		}
	}
	return nil
}
