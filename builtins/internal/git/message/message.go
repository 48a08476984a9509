// Package message takes apart and lays out the messages of commits and tags.
package message

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/width"
)

// Space is what git counts as white space.
const Space = " \t\r\n"

// SkipBlankLines returns text from its first line that is not blank.
func SkipBlankLines(text string) string {
	rest := strings.TrimLeft(text, Space)
	if rest == "" {
		return ""
	}
	return text[strings.LastIndexByte(text[:len(text)-len(rest)], '\n')+1:]
}

// Split returns the first paragraph, joined into one line, and what follows it.
func Split(text string) (subject, body string) {
	for body = SkipBlankLines(text); body != ""; {
		var line string
		line, body, _ = strings.Cut(body, "\n")
		if line = strings.TrimRight(line, Space); line == "" {
			break
		}
		if subject != "" {
			subject += " "
		}
		subject += line
	}
	return subject, SkipBlankLines(body)
}

// FileName turns a subject into the name of a file, as format-patch does.
func FileName(subject string) string {
	var name []byte
	gap := false
	for i := range len(subject) {
		c := subject[i]
		switch {
		case !isAlphanumeric(c) && c != '.' && c != '_':
			gap = len(name) > 0
		case c == '.' && i > 0 && subject[i-1] == '.':
		case gap:
			name, gap = append(name, '-', c), false
		default:
			name = append(name, c)
		}
	}
	return strings.TrimRight(string(name), ".-")
}

func isAlphanumeric(c byte) bool { return c-'0' < 10 || (c|0x20)-'a' < 26 }

// Wrapping is how to fill paragraphs.
type Wrapping struct {
	// Width of 0 only indents.
	Width int
	// First indents the first line and Rest the others. A negative First is instead the columns
	// that are already taken.
	First, Rest int
}

// Append appends text, filled. A line is joined to the one before if it starts with a letter or digit.
func (w Wrapping) Append(b []byte, text string) []byte {
	if w.Width <= 0 {
		indent := w.First
		for line := range strings.Lines(text) {
			b, indent = append(AppendSpaces(b, indent), line...), w.Rest
		}
		return b
	}
	// Text before pending has been appended. At the start of a line that is not even its indent.
	indent, column, pending, fresh := w.First, max(w.First, -w.First), 0, w.First >= 0
	for at := 0; ; {
		if at < len(text) && !strings.Contains(Space, text[at:at+1]) {
			size, columns := width.First(text[at:])
			at, column = at+size, column+max(columns, 0)
			continue
		}
		if column <= w.Width || fresh {
			if at == len(text) && at == pending {
				return b
			}
			if fresh {
				b = AppendSpaces(b, indent)
			}
			if b = append(b, text[pending:at]...); at == len(text) {
				return b
			}
			pending, fresh = at, false
			if text[at] == '\t' {
				column |= 7
			}
			if text[at] != '\n' {
				at, column = at+1, column+1
				continue
			}
			if pending++; pending < len(text) && isAlphanumeric(text[pending]) {
				b, at, column = append(b, ' '), at+1, column+1
				continue
			}
			if pending < len(text) && text[pending] == '\n' {
				b = append(b, '\n')
			}
		}
		if pending < len(text) && strings.Contains(Space, text[pending:pending+1]) {
			pending++
		}
		b, at, fresh, indent, column = append(b, '\n'), pending, true, w.Rest, w.Rest
	}
}

// AppendSpaces appends n spaces, or none if n is negative.
func AppendSpaces(b []byte, n int) []byte {
	for range n {
		b = append(b, ' ')
	}
	return b
}
