package text

import (
	"bytes"
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// batch reads lines many at a time, so that a filter's loop over them need make no calls.
type batch struct {
	in        *command.Reader
	delimiter byte
	rest      []byte // read, but not yet split
	room      [512]bulk.Span
}

// next returns more lines, as spans of text that hold until the next call. There are none at the
// end. Every line but the input's last has its delimiter after it in text.
func (b *batch) next() (text []byte, lines []bulk.Span) {
	if len(b.rest) == 0 {
		if b.rest = b.in.Lines(b.delimiter); len(b.rest) == 0 {
			return nil, nil
		}
	}
	text = b.rest
	n := bulk.Split(b.room[:], text, b.delimiter)
	if n == 0 {
		b.room[0], b.rest = bulk.Span{End: uint32(len(text))}, nil
		return text, b.room[:1]
	}
	b.rest = text[b.room[n-1].End+1:]
	return text, b.room[:n]
}

// afterLines returns the offset in b that follows its first n lines.
func afterLines(b []byte, delimiter byte, n int64) int {
	offset := 0
	for ; n > 0; n-- {
		i := bytes.IndexByte(b[offset:], delimiter)
		if i < 0 {
			return len(b)
		}
		offset += i + 1
	}
	return offset
}

// passLines reads exactly n lines, or to the end, and hands them in pieces to use.
func passLines(in *command.Reader, delimiter byte, n int64, use func(piece []byte)) {
	for n > 0 {
		chunk := in.Chunk()
		if len(chunk) == 0 {
			return
		}
		lines := int64(bulk.Count(chunk, delimiter))
		if lines >= n {
			end := afterLines(chunk, delimiter, n)
			in.Unread(len(chunk) - end)
			chunk = chunk[:end]
		}
		use(chunk)
		n -= lines
	}
}

// skipFields returns the offset after n runs of blanks and then other bytes.
func skipFields(line []byte, n int) int {
	i := 0
	for ; n > 0 && i < len(line); n-- {
		i = ascii.SkipField(line, i)
	}
	return i
}

// readNames reads the NUL-terminated file names of --files0-from, whose operands must be none.
func readNames(p *command.Proc, source string) ([]string, error) {
	if len(p.Args) > 0 {
		return nil, command.Usagef("extra operand %s\nfile operands cannot be combined with --files0-from", command.Quote(p.Args[0]))
	}
	in, err := p.OpenInput(source)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	var names []string
	for name, ok := in.BareLine(0); ok; name, ok = in.BareLine(0) {
		names = append(names, string(name))
	}
	return names, in.Err()
}

// badListedName says what is wrong with the name at index i of --files0-from, if anything is.
func badListedName(source, name string, i int) string {
	switch {
	case name == "":
		return command.QuoteIfNeeded(source) + ":" + strconv.Itoa(i+1) + ": invalid zero-length file name"
	case name == "-" && source == "-":
		return "when reading file names from stdin, no file name of '-' allowed"
	}
	return ""
}
