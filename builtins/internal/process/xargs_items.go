package process

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// itemReader splits the input of xargs into items.
type itemReader struct {
	p  *command.Proc
	in *command.Reader

	delimited  bool
	delimiter  byte
	wholeLines bool   // blanks within a line do not end an item
	lastWord   string // the item that ends the input, if there is one
	limit      int    // on the size of an item, with its NUL

	// endedLine says that the latest item was the last of its line, with no blank after it.
	endedLine bool

	chunk     []byte
	item      []byte
	warnedNUL bool
}

var errLongItem = errors.New("argument line too long")

func (r *itemReader) setDelimiter(text string) error {
	r.delimited = true
	if len(text) == 1 {
		r.delimiter = text[0]
		return nil
	}
	escape, ok := strings.CutPrefix(text, `\`)
	if !ok {
		return errors.New("Invalid input delimiter specification " + text +
			": the delimiter must be either a single character or an escape sequence starting with \\.")
	}
	if i := strings.IndexByte(`abfnrtv\`, escape[0]); i >= 0 {
		r.delimiter = "\a\b\f\n\r\t\v\\"[i]
		return nil
	}
	n, err := strconv.ParseUint(escape, 8, 8)
	if escape[0] == 'x' {
		n, err = strconv.ParseUint(escape[1:], 16, 8)
	}
	if r.delimiter = byte(n); err != nil {
		return errors.New("Invalid escape sequence " + text + " in input delimiter specification.")
	}
	return nil
}

// next returns the next item. At the end, or with an error, ok is false.
func (r *itemReader) next() (item string, ok bool, err error) {
	r.item, r.endedLine = r.item[:0], true
	if r.delimited {
		ok = r.readDelimited()
	} else {
		ok, err = r.readWord()
	}
	switch {
	case err != nil:
		return "", false, err
	case r.in.Err() != nil:
		return "", false, fmt.Errorf("read error: %w", r.in.Err())
	case len(r.item) >= r.limit && ok:
		return "", false, errLongItem
	}
	item, _, cut := strings.Cut(string(r.item), "\x00")
	if cut && !r.warnedNUL {
		r.warnedNUL = true
		r.p.Warn("WARNING: a NUL character occurred in the input.  It cannot be passed through in the argument list.  " +
			"Did you mean to use the --null option?")
	}
	return item, ok && (r.delimited || r.lastWord == "" || item != r.lastWord), nil
}

// fill reports whether there is more input, in r.chunk.
func (r *itemReader) fill() bool {
	if len(r.chunk) == 0 {
		r.chunk = r.in.Chunk()
	}
	return len(r.chunk) > 0
}

func (r *itemReader) readDelimited() bool {
	for len(r.item) < r.limit && r.fill() {
		for i, c := range r.chunk {
			if c == r.delimiter {
				r.item, r.chunk = append(r.item, r.chunk[:i]...), r.chunk[i+1:]
				return true
			}
		}
		r.item, r.chunk = append(r.item, r.chunk...), nil
	}
	return len(r.item) > 0
}

// readWord reads up to a blank that is not quoted or escaped.
func (r *itemReader) readWord() (ok bool, err error) {
	var quote byte
	begun, escaped := false, false
	for len(r.item) < r.limit && r.fill() {
		if n := plainPrefix(r.chunk); n > 0 {
			r.item, r.chunk, begun, escaped = append(r.item, r.chunk[:n]...), r.chunk[n:], true, false
			continue
		}
		c := r.chunk[0]
		r.chunk = r.chunk[1:]
		switch {
		case escaped:
			r.item, escaped = append(r.item, c), false
		case quote != 0 && c == '\n':
			return false, unmatched(quote)
		case quote != 0 && c == quote:
			quote = 0
		case quote != 0:
			r.item = append(r.item, c)
		case c == '\\':
			begun, escaped = true, true
		case c == '\'' || c == '"':
			begun, quote = true, c
		case !begun && (c == ' ' || '\t' <= c && c <= '\r'):
		case c == '\n' || (c == ' ' || c == '\t') && !r.wholeLines:
			r.endedLine = c == '\n'
			return true, nil
		default:
			r.item, begun = append(r.item, c), true
		}
	}
	if quote != 0 && len(r.item) < r.limit {
		return false, unmatched(quote)
	}
	return len(r.item) > 0, nil
}

// plainPrefix returns how many bytes at the start of b can have no special meaning.
func plainPrefix(b []byte) int {
	for i, c := range b {
		if c <= '\'' || c == '\\' {
			return i
		}
	}
	return len(b)
}

func unmatched(quote byte) error {
	kind := "double"
	if quote == '\'' {
		kind = "single"
	}
	return errors.New("unmatched " + kind + " quote; by default quotes are special to xargs unless you use the -0 option")
}
