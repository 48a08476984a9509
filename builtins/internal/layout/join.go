package layout

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// join pairs the lines of two sorted files that share a field.
type join struct {
	sides                       [2]joinSide
	onlyUnpaired, fold, header  bool
	auto                        bool
	format                      []joinField
	separator, filler           string
	separatorGiven, fillerGiven bool
	delimiter                   byte
	order                       orderCheck
}

// joinSide is one of the files.
type joinSide struct {
	field    int // from 0, or -1 until it is set
	unpaired bool
	width    int // the count of fields, for "-o auto"

	in     *command.Reader
	line   *joinLine // nil at the end
	number int
	spare  []*joinLine
}

type joinLine struct {
	text, key []byte
	fields    [][]byte
}

// joinField is an item of -o. A side of -1 is the join field.
type joinField struct{ side, field int }

func (c *join) Declare(d *command.Decl) {
	c.sides[0].field, c.sides[1].field, c.delimiter = -1, -1, '\n'
	d.Usage("[OPTION]... FILE1 FILE2", "Print a line for each pair of lines with equal join fields. Both files must be sorted on that field.")
	d.Rewrite(modernJoin)
	d.Flag("-1 FIELD", "join on this field of FILE1 instead of the first").Func(c.sides[0].setField)
	d.Flag("-2 FIELD", "the same for FILE2").Func(c.sides[1].setField)
	d.Flag("-j FIELD", "the same for both").Func(c.sides[0].setField).Func(c.sides[1].setField)
	d.Flag("-a N", "also print the lines of file N that have no partner").Func(c.keepUnpaired)
	d.Flag("-v N", "print only those").Func(c.keepUnpaired).On(&c.onlyUnpaired)
	d.Flag("-o FORMAT", "print these fields, each N.FIELD or 0 for the join field; auto takes them from the first lines").Func(c.addFormat)
	d.Flag("-e STRING", "print STRING for a missing or empty field").
		Func(setOnce(&c.filler, &c.fillerGiven, "conflicting empty-field replacement strings"))
	d.Flag("-i, --ignore-case", "ignore the case of ASCII letters").On(&c.fold)
	d.Flag("-t BYTE", "fields end at BYTE, and not at blanks").Func(c.setSeparator)
	c.order.declare(d)
	d.Flag("--header", "join the first lines whatever they hold").On(&c.header)
	command.Set(d.Flag("-z, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
}

// modernJoin spells out "-j1 FIELD" and "-o 1.1 2.2", which only the count of operands gives away.
func modernJoin(args []string) []string {
	var operands []int
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if arg := args[i]; len(arg) < 2 || arg[0] != '-' {
			operands = append(operands, i)
		} else if len(arg) == 2 && strings.IndexByte("12jaovet", arg[1]) >= 0 {
			i++
		}
	}
	modern, extra := slices.Clone(args), len(operands)-2
	for _, i := range operands {
		switch {
		case extra <= 0 || i == 0:
			continue
		case args[i-1] == "-j1" || args[i-1] == "-j2":
			modern[i-1] = "-" + args[i-1][2:]
		case strings.HasPrefix(modern[i-1], "-o") || i > 1 && args[i-2] == "-o":
			modern[i] = "-o" + args[i]
		default:
			continue
		}
		extra--
	}
	return modern
}

func parseField(text string) (int, error) {
	n, _ := strconv.Atoi(text) // out of range gives the largest
	if n < 1 {
		return 0, errors.New("invalid field number: " + command.QuoteValue(text))
	}
	return n - 1, nil
}

func (s *joinSide) setField(text string) error {
	field, err := parseField(text)
	if err == nil && s.field >= 0 && s.field != field {
		return fmt.Errorf("incompatible join fields %d, %d", s.field+1, field+1)
	}
	s.field = field
	return err
}

func (c *join) keepUnpaired(text string) error {
	if text != "1" && text != "2" {
		return errors.New("invalid field number: " + command.QuoteValue(text))
	}
	c.sides[text[0]-'1'].unpaired = true
	return nil
}

func (c *join) addFormat(list string) error {
	if list == "auto" {
		c.auto = true
		return nil
	}
	for item := range strings.SplitSeq(strings.NewReplacer(" ", ",", "\t", ",").Replace(list), ",") {
		switch {
		case item == "0":
			c.format = append(c.format, joinField{side: -1})
		case strings.HasPrefix(item, "1.") || strings.HasPrefix(item, "2."):
			field, err := parseField(item[2:])
			if err != nil {
				return err
			}
			c.format = append(c.format, joinField{int(item[0] - '1'), field})
		case item != "" && item[0] >= '0' && item[0] <= '2':
			return errors.New("invalid field specifier: " + command.QuoteValue(item))
		default:
			return errors.New("invalid file number in field spec: " + command.QuoteValue(item))
		}
	}
	return nil
}

func (c *join) setSeparator(text string) error {
	switch {
	case text == "":
		text = "\n" // the whole line is one field
	case text == `\0`:
		text = "\x00"
	case len(text) > 1:
		return errors.New("multi-character tab " + command.QuoteValue(text))
	}
	return setOnce(&c.separator, &c.separatorGiven, "incompatible tabs")(text)
}

func (c *join) Run(p *command.Proc) error {
	inputs, err := openPair(p, command.Quote)
	if err != nil {
		return err
	}
	if inputs[0] == inputs[1] {
		return errors.New("both files cannot be standard input")
	}
	if !c.separatorGiven {
		c.separator = " "
	}
	for i := range c.sides {
		s := &c.sides[i]
		s.in, s.field = inputs[i], max(s.field, 0)
		if c.advance(p, i); s.line != nil {
			s.width = len(s.line.fields)
		}
	}
	if left, right := c.sides[0].line, c.sides[1].line; c.header && (left != nil || right != nil) {
		c.print(p.Out, [2]*joinLine{left, right})
		for i := range c.sides {
			c.sides[i].line = nil // so that it takes no part in the order
			c.advance(p, i)
		}
	}
	c.pairLines(p)
	return c.order.verdict()
}

func (c *join) pairLines(p *command.Proc) {
	var groups [2][]*joinLine
	for c.sides[0].line != nil && c.sides[1].line != nil {
		if order := bytes.Compare(c.sides[0].line.key, c.sides[1].line.key); order != 0 {
			c.passUnpaired(p, max(order, 0))
			c.order.unpaired = true
			continue
		}
		for i := range groups {
			groups[i] = c.readGroup(p, i, groups[i][:0])
		}
		for _, left := range groups[0] {
			for i := 0; i < len(groups[1]) && !c.onlyUnpaired; i++ {
				c.print(p.Out, [2]*joinLine{left, groups[1][i]})
			}
		}
		for i, group := range groups {
			c.sides[i].spare = append(c.sides[i].spare, group...)
		}
	}
	for i := range c.sides {
		for s := &c.sides[i]; s.line != nil && (s.unpaired || c.order.applies(i)); {
			c.passUnpaired(p, i)
		}
	}
}

// readGroup appends a side's lines for as long as they have the key of the current one.
func (c *join) readGroup(p *command.Proc, side int, group []*joinLine) []*joinLine {
	for s := &c.sides[side]; len(group) == 0 || s.line != nil && bytes.Equal(s.line.key, group[0].key); {
		group = append(group, s.line)
		c.advance(p, side)
	}
	return group
}

func (c *join) passUnpaired(p *command.Proc, side int) {
	s := &c.sides[side]
	var lines [2]*joinLine
	if lines[side] = s.line; s.unpaired {
		c.print(p.Out, lines)
	}
	c.advance(p, side)
	s.spare = append(s.spare, lines[side])
}

func (c *join) advance(p *command.Proc, side int) {
	s := &c.sides[side]
	previous := s.line
	text, ok := s.in.BareLine(c.delimiter)
	if s.in.Err() != nil {
		p.Warnf("read error: %v", s.in.Err())
		p.Abort(1)
	}
	if s.line = nil; !ok {
		return
	}
	if last := len(s.spare) - 1; last >= 0 {
		s.line, s.spare = s.spare[last], s.spare[:last]
	} else {
		s.line = new(joinLine)
	}
	s.number++
	c.parse(s.line, text, s.field)
	if previous != nil && c.order.applies(side) && bytes.Compare(previous.key, s.line.key) > 0 {
		c.order.report(p, side, fmt.Sprintf("%s:%d: is not sorted: %s", s.in.Name, s.number, text))
	}
}

func (c *join) parse(line *joinLine, text []byte, keyField int) {
	line.text, line.fields = append(line.text[:0], text...), line.fields[:0]
	rest := line.text
	if !c.separatorGiven {
		rest = rest[ascii.SkipBlanks(rest, 0):]
	}
	for more := len(rest) > 0; more; {
		end, gap := len(rest), 1
		if !c.separatorGiven {
			end = ascii.SkipField(rest, 0)
			gap = ascii.SkipBlanks(rest, end) - end
		} else if i := bytes.IndexByte(rest, c.separator[0]); i >= 0 && c.separator != "\n" {
			end = i
		}
		line.fields = append(line.fields, rest[:end])
		if more = end < len(rest); more {
			rest = rest[end+gap:]
		}
	}
	line.key = append(line.key[:0], line.field(keyField)...)
	for i := 0; c.fold && i < len(line.key); i++ {
		line.key[i] = ascii.Upper(line.key[i])
	}
}

// field returns nothing for a field or a line that is missing.
func (l *joinLine) field(i int) []byte {
	if l == nil || i >= len(l.fields) {
		return nil
	}
	return l.fields[i]
}

func (c *join) print(out *command.Writer, lines [2]*joinLine) {
	if len(c.format) == 0 {
		c.printField(out, lines, joinField{side: -1})
		c.printOthers(out, lines, 0)
		c.printOthers(out, lines, 1)
	}
	for i, item := range c.format {
		if i > 0 {
			out.WriteString(c.separator)
		}
		c.printField(out, lines, item)
	}
	out.WriteByte(c.delimiter)
}

// printOthers prints the fields of one side but for its join field.
func (c *join) printOthers(out *command.Writer, lines [2]*joinLine, side int) {
	count := 0
	if c.auto {
		count = c.sides[side].width
	} else if lines[side] != nil {
		count = len(lines[side].fields)
	}
	for field := range count {
		if field != c.sides[side].field {
			out.WriteString(c.separator)
			c.printField(out, lines, joinField{side, field})
		}
	}
}

func (c *join) printField(out *command.Writer, lines [2]*joinLine, item joinField) {
	if item.side < 0 {
		if item.side = 0; lines[0] == nil {
			item.side = 1
		}
		item.field = c.sides[item.side].field
	}
	if text := lines[item.side].field(item.field); len(text) > 0 {
		out.Write(text)
	} else {
		out.WriteString(c.filler)
	}
}
