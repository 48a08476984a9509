package layout

import (
	"errors"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// column sets a list in columns, or aligns a table.
type column struct {
	asTable, byRows, keepEmpty bool
	width                      int
	table                      table
}

func (c *column) Declare(d *command.Decl) {
	const cutFirst = "shorten the cells first, with cut or awk"
	const noTrees = "indent the cells with awk"
	t := &c.table
	c.width, t.gap, t.name = -1, "  ", "table"
	d.Usage("[OPTION]... [FILE]...", "Set the lines of the FILEs in columns, or with -t align their fields.")
	d.Flag("-c, --output-width=N", "fill N columns instead of $COLUMNS or 80").Func(setCount(&c.width, "columns"))
	d.Flag("-x, --fillrows", "fill each row before the next").On(&c.byRows)
	d.Flag("-L, --keep-empty-lines, --table-empty-lines", "do not drop blank lines").On(&c.keepEmpty)
	d.Flag("-t, --table", "align the fields of each line").On(&c.asTable)
	d.Flag("-s, --separator=CHARACTERS", "each of these ends a field, instead of a run of blanks").
		String(&t.separators).On(&t.separatorsGiven)
	d.Flag("-o, --output-separator=STRING", "put STRING between columns instead of two spaces").String(&t.gap)
	d.Flag("-N, --table-columns=NAMES", "name the columns, and print a header").String(&t.names)
	d.Flag("-d, --table-noheadings", "do not print the header").On(&t.noHeader)
	d.Flag("-l, --table-columns-limit=N", "leave the rest of a line in column N").Func(t.setLimit)
	d.Flag("-R, --table-right=COLUMNS", "align these to the right").String(&t.right)
	d.Flag("-H, --table-hide=COLUMNS", "leave these out; - stands for all that have no name").String(&t.hidden)
	d.Flag("-O, --table-order=COLUMNS", "print these first").String(&t.first)
	d.Flag("-J, --json", "print the table as JSON; needs -N").On(&t.json).On(&c.asTable)
	d.Flag("-n, --table-name=NAME", "the table's key in JSON").String(&t.name)
	d.Flag("-T, --table-truncate=COLUMNS", "").Unsupported(cutFirst)
	d.Flag("-W, --table-wrap=COLUMNS", "").Unsupported(cutFirst)
	d.Flag("-E, --table-noextreme=COLUMNS", "").Unsupported(cutFirst)
	d.Flag("-e, --table-header-repeat", "").Unsupported("leave it out, as there are no pages")
	d.Flag("-r, --tree=COLUMN", "").Unsupported(noTrees)
	d.Flag("-i, --tree-id=COLUMN", "").Unsupported(noTrees)
	d.Flag("-p, --tree-parent=COLUMN", "").Unsupported(noTrees)
	d.Note("COLUMNS holds names or numbers, with commas between; 0 is all of them.")
	d.Note("With -l, the last column holds just the rest of the line, where util-linux 2.38 misplaces it after a run of blanks.")
}

func setCount(n *int, what string) func(string) error {
	return func(text string) error {
		value, err := strconv.ParseUint(text, 10, 32)
		if err != nil {
			return errors.New("invalid " + what + " argument: '" + text + "'")
		}
		*n = int(value)
		return nil
	}
}

func (c *column) Run(p *command.Proc) error {
	switch t := &c.table; {
	case c.asTable && c.byRows:
		return errors.New("mutually exclusive arguments: --table --fillrows")
	case !c.asTable && (t.names+t.right+t.hidden+t.first != "" || t.name != "table"):
		return errors.New("option --table required for all --table-*")
	case t.json && t.names == "":
		return errors.New("option --table-columns required for --json")
	}
	lines := c.readLines(p)
	switch {
	case len(lines) == 0:
	case c.asTable:
		return c.table.print(p.Out, lines)
	default:
		if c.width < 0 {
			if c.width, _ = strconv.Atoi(p.Getenv("COLUMNS")); c.width <= 0 {
				c.width = 80
			}
		}
		c.printList(p.Out, lines)
	}
	return nil
}

func (c *column) readLines(p *command.Proc) (lines []string) {
	multibyte := p.UTF8()
	for in := range p.Inputs() {
		text, _ := in.ReadAll() // Inputs reports the error
		for line := range strings.Lines(string(text)) {
			line, _, _ = strings.Cut(strings.TrimSuffix(line, "\n"), "\x00")
			if strings.TrimLeft(line, " \t\v\f\r") != "" {
				lines = append(lines, escapeInvalid(line, multibyte))
			} else if c.keepEmpty {
				lines = append(lines, "")
			}
		}
	}
	return lines
}

// escapeInvalid spells out the bytes that are not part of a character, as \xff.
func escapeInvalid(line string, multibyte bool) string {
	if multibyte && utf8.ValidString(line) {
		return line
	}
	var b []byte
	for line != "" {
		_, size := utf8.DecodeRuneInString(line)
		if line[0] >= utf8.RuneSelf && (size == 1 || !multibyte) || strings.HasPrefix(line, `\x`) {
			b, size = strconv.AppendUint(append(b, `\x`...), uint64(line[0]), 16), 1
		} else {
			b = append(b, line[:size]...)
		}
		line = line[size:]
	}
	return string(b)
}

// cellWidth gives no room to the escape sequences that colour text.
func cellWidth(text string) (columns int) {
	for {
		plain, rest, found := strings.Cut(text, "\x1b[")
		if columns += width.String(plain); !found {
			return columns
		}
		var coloured bool
		if text, coloured = strings.CutPrefix(strings.TrimLeft(rest, "0123456789;"), "m"); !coloured {
			columns, text = columns+1, rest
		}
	}
}

func (c *column) printList(out *command.Writer, lines []string) {
	cell := 0
	for _, line := range lines {
		cell = max(cell, width.String(line))
	}
	cell += tabWidth - cell%tabWidth
	columns := max(c.width/cell, 1)
	rows := (len(lines) + columns - 1) / columns
	for row := range rows {
		start, step, end := row, rows, len(lines)
		if c.byRows {
			start, step, end = row*columns, 1, min((row+1)*columns, end)
		}
		for i := start; i < end; i += step {
			if out.WriteString(lines[i]); i+step < end {
				out.Repeat('\t', cell/tabWidth-width.String(lines[i])/tabWidth)
			}
		}
		out.WriteByte('\n')
	}
}
