package ls

import "github.com/nacre-sh/nacre/builtins/internal/files/units"

// usualLine is enough room for nearly any one file.
const usualLine = 512

func (c *ls) printTotal(files []file) {
	var blocks int64
	for i := range files {
		if stat := files[i].Stat; stat != nil {
			blocks += stat.Blocks
		}
	}
	b := append(c.p.Out.Reserve(usualLine), "total "...)
	c.p.Out.Commit(append(c.blockUnit.Append(b, blocks*units.StatBlock), c.endOfLine))
}

func (c *ls) print(files []file) {
	switch out := c.p.Out; {
	case len(files) == 0:
	case c.layout == onePerLine || c.layout == long:
		for i := range files {
			out.Commit(append(c.appendFile(out.Reserve(usualLine), &files[i]), c.endOfLine))
		}
	case c.layout == commas:
		c.printFlowing(files, ',')
	case c.width == 0:
		c.printFlowing(files, ' ')
	default:
		c.printColumns(files)
	}
}

func (c *ls) printFile(f *file) { c.p.Out.Commit(c.appendFile(c.p.Out.Reserve(usualLine), f)) }

func (c *ls) printFlowing(files []file, separator byte) {
	position := 0
	for i := range files {
		size := c.fileWidth(&files[i])
		if i > 0 {
			c.p.Out.WriteByte(separator)
			if position += 2; c.width > 0 && position+size >= c.width {
				c.p.Out.WriteByte(c.endOfLine)
				position = 0
			} else {
				c.p.Out.WriteByte(' ')
			}
		}
		c.printFile(&files[i])
		position += size
	}
	c.p.Out.WriteByte(c.endOfLine)
}

func (c *ls) printColumns(files []file) {
	sizes := make([]int, len(files))
	for i := range files {
		sizes[i] = c.fileWidth(&files[i])
	}
	columns := c.fitColumns(sizes)
	rows := (len(files) + len(columns) - 1) / len(columns)
	for row := range rows {
		position, start := 0, 0
		for column, size := range columns {
			i := column*rows + row
			if c.layout == across {
				i = row*len(columns) + column
			}
			if i >= len(files) {
				break
			}
			c.indent(position, start)
			c.printFile(&files[i])
			position, start = start+sizes[i], start+size
		}
		c.p.Out.WriteByte(c.endOfLine)
	}
}

// fitColumns returns the widths of as many columns as fit on a line.
func (c *ls) fitColumns(sizes []int) []int {
	const gap, narrowest = 2, 3
	columns := make([]int, min((c.width-1)/narrowest+1, len(sizes)))
	for ; len(columns) > 1; columns = columns[:len(columns)-1] {
		for i := range columns {
			columns[i] = narrowest
		}
		rows, line := (len(sizes)+len(columns)-1)/len(columns), narrowest*len(columns)
		fits := true
		for i := 0; fits && i < len(sizes); i++ {
			column, size := i/rows, sizes[i]
			if c.layout == across {
				column = i % len(columns)
			}
			if column < len(columns)-1 {
				size += gap
			}
			if size > columns[column] {
				line, columns[column] = line+size-columns[column], size
				fits = line < c.width
			}
		}
		if fits {
			break
		}
	}
	return columns
}

func (c *ls) indent(from, to int) {
	for from < to {
		if c.tabSize > 0 && to/c.tabSize > (from+1)/c.tabSize {
			c.p.Out.WriteByte('\t')
			from += c.tabSize - from%c.tabSize
		} else {
			c.p.Out.WriteByte(' ')
			from++
		}
	}
}
