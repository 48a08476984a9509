package layout

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// table is the part of column that -t uses.
type table struct {
	separators, gap             string
	separatorsGiven             bool
	names, right, hidden, first string
	name                        string
	noHeader, json              bool
	limit                       int

	columns []*tableColumn
}

type tableColumn struct {
	name          string
	field, width  int
	right, hidden bool
}

func (c *tableColumn) cell(row []string) string {
	if c.field < len(row) {
		return row[c.field]
	}
	return ""
}

func (t *table) setLimit(text string) error {
	err := setCount(&t.limit, "columns limit")(text)
	if err == nil && t.limit == 0 {
		return errors.New("columns limit must be greater than zero")
	}
	return err
}

func (t *table) split(line string) (cells []string) {
	separators := t.separators
	if !t.separatorsGiven {
		separators = " \t"
	}
	for more := line != ""; more; {
		if !t.separatorsGiven {
			if line = strings.TrimLeft(line, separators); line == "" {
				break
			}
		}
		end := strings.IndexAny(line, separators)
		if more = end >= 0 && len(cells)+1 != t.limit; !more {
			return append(cells, line)
		}
		_, size := utf8.DecodeRuneInString(line[end:])
		cells, line = append(cells, line[:end]), line[end+size:]
	}
	return cells
}

func commaList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

func (t *table) print(out *command.Writer, lines []string) error {
	header := commaList(t.names)
	for i, name := range header {
		t.columns = append(t.columns, &tableColumn{name: name, field: i})
	}
	var rows [][]string
	if len(header) > 0 && !t.noHeader && !t.json {
		rows = append(rows, header)
	}
	for i, line := range lines {
		row := t.split(line)
		for len(t.columns) < len(row) {
			if t.json && !slices.Contains(commaList(t.hidden), "-") {
				return fmt.Errorf("line %d: for JSON the name of the column %d is required", i+2, len(t.columns)+1)
			}
			t.columns = append(t.columns, &tableColumn{field: len(t.columns)})
		}
		rows = append(rows, row)
	}
	hasColumns := len(t.columns) > 0
	if err := t.arrange(); err != nil {
		return err
	}
	if t.json {
		t.printJSON(out, rows)
	} else if hasColumns {
		t.printAligned(out, rows)
	}
	return nil
}

// each calls fn for the columns that list names.
func (t *table) each(list string, fn func(*tableColumn)) error {
	for _, item := range commaList(list) {
		n, err := strconv.ParseUint(item, 10, 32)
		numbered, found := err == nil, false
		for i, c := range t.columns {
			if numbered && (n == 0 || int(n) == i+1) || !numbered && (c.name == item || c.name == "" && item == "-") {
				fn(c)
				found = true
			}
		}
		if !found && !numbered && item != "-" {
			return errors.New("undefined column name '" + item + "'")
		}
	}
	return nil
}

// arrange leaves the columns to print, in their order.
func (t *table) arrange() error {
	var order []*tableColumn
	add := func(c *tableColumn) {
		if !c.hidden && !slices.Contains(order, c) {
			order = append(order, c)
		}
	}
	if err := t.each(t.right, func(c *tableColumn) { c.right = true }); err != nil {
		return err
	}
	if err := t.each(t.hidden, func(c *tableColumn) { c.hidden = true }); err != nil {
		return err
	}
	err := t.each(t.first, add)
	others := slices.DeleteFunc(t.columns, func(c *tableColumn) bool { return c.hidden || slices.Contains(order, c) })
	t.columns = slices.Concat(order, others)
	return err
}

func (t *table) printAligned(out *command.Writer, rows [][]string) {
	for _, c := range t.columns {
		c.width = cellWidth(c.name)
		for _, row := range rows {
			c.width = max(c.width, cellWidth(c.cell(row)))
		}
	}
	for _, row := range rows {
		for i, c := range t.columns {
			cell, last := c.cell(row), i == len(t.columns)-1
			padding := c.width - cellWidth(cell)
			if c.right && !(last && cell == "") {
				out.Repeat(' ', padding)
				padding = 0
			}
			if out.WriteString(cell); !last {
				out.Repeat(' ', padding)
				out.WriteString(t.gap)
			}
		}
		out.WriteByte('\n')
	}
}

func (t *table) printJSON(out *command.Writer, rows [][]string) {
	out.WriteString("{\n   " + jsonString(strings.ToLower(t.name)) + ": [\n      ")
	for i, row := range rows {
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteByte('{')
		for j, c := range t.columns {
			if j > 0 {
				out.WriteByte(',')
			}
			value := "null"
			if cell := c.cell(row); cell != "" {
				value = jsonString(cell)
			}
			out.WriteString("\n         " + jsonString(strings.ToLower(c.name)) + ": " + value)
		}
		out.WriteString("\n      }")
	}
	out.WriteString("\n   ]\n}\n")
}

func jsonString(text string) string {
	b := []byte{'"'}
	for _, c := range []byte(text) {
		if i := strings.IndexByte("\"\\\b\t\n\f\r", c); i >= 0 {
			b = append(b, '\\', `"\btnfr`[i])
		} else if c < ' ' {
			b = fmt.Appendf(b, `\u%04x`, c)
		} else {
			b = append(b, c)
		}
	}
	return string(append(b, '"'))
}
