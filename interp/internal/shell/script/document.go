package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// document is a here-document. The parser is shown a < and none of the lines.
type document struct {
	operator  int // its offset
	stripTabs bool
	delimiter string
	quoted    bool
	// The body runs from start to end, and the delimiter's line from there to after.
	start, end, after int
}

// hereDocument shows the operator that ends at an offset, and the delimiter.
func (s *scanner) hereDocument(stripTabs bool, end int) {
	d := document{operator: s.i, stripTabs: stripTabs}
	s.take("<", end)
	s.skipBlanks()
	start, noted := s.i, len(s.substitutions)
	s.word(argument)
	s.substitutions = s.substitutions[:noted] // a delimiter is not expanded
	d.delimiter, d.quoted = unquote(s.text[start:s.i])
	s.pending, s.needsMending = append(s.pending, d), true
}

// unquote returns the line that ends a here-document, given the word after <<.
func unquote(word string) (line string, quoted bool) {
	if !strings.ContainsAny(word, `'"\`) {
		return word, false
	}
	var out []byte
	doubleQuoted := false
	for i := 0; i < len(word); {
		rest, size := word[i:], 1
		switch {
		case strings.HasPrefix(rest, continuation):
			size = 2
		case rest[0] == '\\' && len(rest) > 1 && (!doubleQuoted || strings.IndexByte("$`\"\\", rest[1]) >= 0):
			out, size, quoted = append(out, rest[1]), 2, true
		case rest[0] == '"':
			doubleQuoted, quoted = !doubleQuoted, true
		case doubleQuoted:
			out = append(out, rest[0])
		case strings.HasPrefix(rest, `$"`):
		case rest[0] == '\'' && Skip(rest, 0) > 0:
			size, quoted = Skip(rest, 0), true
			out = append(out, rest[1:size-1]...)
		case strings.HasPrefix(rest, "$'") && Skip(rest, 0) > 0:
			size, quoted = Skip(rest, 0), true
			out = append(out, DecodeANSI(rest[2:size-1])...)
		default:
			out = append(out, rest[0])
		}
		i += size
	}
	return string(out), quoted
}

// newline moves past one that is a token, and past the here-documents that follow it.
func (s *scanner) newline() {
	s.i++
	s.readDocuments()
}

func (s *scanner) readDocuments() {
	for _, d := range s.pending {
		d.start = s.i
		d.end = s.skipBody(d)
		if d.after = s.i; s.out != nil && s.enclosed == 0 {
			s.documents = append(s.documents, d)
		}
	}
	s.pending = s.pending[:0]
}

// skipBody moves past the delimiter's line, and returns where that starts.
func (s *scanner) skipBody(d document) int {
	for s.more() {
		start, end := s.i, lineEnd(s.text, s.i)
		line := s.text[start:end]
		if !d.quoted && isContinued(line) {
			for end < len(s.text) && isContinued(s.text[start:end]) {
				end = lineEnd(s.text, end+1)
			}
			line = joinLines(s.text[start:end])
		}
		if s.i = min(end+1, len(s.text)); line == d.delimiter {
			return start
		}
		if d.stripTabs {
			line = strings.TrimLeft(line, "\t")
		}
		rest, isPrefix := strings.CutPrefix(line, d.delimiter)
		if isPrefix && rest == "" {
			return start
		}
		// Within $( ), the ) may be on the delimiter's line.
		if rest = strings.TrimLeft(rest, " \t"); isPrefix && s.enclosed > 0 && strings.HasPrefix(rest, ")") && strings.HasSuffix(s.text[:end], rest) {
			s.i = end - len(rest)
			return start
		}
	}
	return s.i
}

// isContinued reports whether a line ends in a backslash that is not itself escaped.
func isContinued(line string) bool { return (len(line)-len(strings.TrimRight(line, `\`)))%2 == 1 }

// IsHereDocument reports whether r is << or <<-.
func IsHereDocument(r *syntax.Redirect) bool { return r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc }

// Document is the content of a here-document.
type Document struct {
	// Body is whole lines, without the tabs that <<- strips.
	Body      string
	Delimiter string
	// Quoted says that the delimiter was, so that nothing in Body is expanded.
	Quoted bool
	// Closed says that a line has the delimiter. If none has, Body runs to the end of the text.
	Closed bool
}

// Document returns the here-document of r.
func (s *Source) Document(r *syntax.Redirect) Document {
	d := s.documents[s.documentFrom(s.offset(r.OpPos))]
	body := s.Text[d.start:d.end]
	if d.stripTabs {
		body = stripTabs(body, d.quoted)
	}
	if body != "" && body[len(body)-1] != '\n' {
		body += "\n"
	}
	return Document{Body: body, Delimiter: d.delimiter, Quoted: d.quoted, Closed: d.after > d.end}
}

func stripTabs(body string, quoted bool) string {
	var stripped strings.Builder
	continued := false
	for line := range strings.Lines(body) {
		if !continued {
			line = strings.TrimLeft(line, "\t")
		}
		stripped.WriteString(line)
		continued = !quoted && isContinued(strings.TrimSuffix(line, "\n"))
	}
	return stripped.String()
}

// documentFrom returns the index of the first here-document whose operator is at or after an offset.
func (s *Source) documentFrom(offset int) int {
	i, _ := slices.BinarySearchFunc(s.documents, offset, func(d document, offset int) int { return d.operator - offset })
	return i
}

// standalone returns the text between two offsets and a suffix, with the bodies of the
// here-documents that start there and no other's.
func (s *Source) standalone(from, to int, suffix string) string {
	if len(s.documents) == 0 {
		return s.Text[from:to] + suffix
	}
	own, later := s.documentFrom(from), s.documentFrom(to)
	var text strings.Builder
	// The bodies of those that were pending at from lie together.
	if earlier := s.bodyFrom(from + 1); earlier < own && s.documents[earlier].start < to {
		text.WriteString(s.Text[from:s.documents[earlier].start])
		from = s.documents[own-1].after
	}
	text.WriteString(s.Text[from:to] + suffix)
	if pending := max(own, s.bodyFrom(to)); pending < later {
		if bodies := s.Text[s.documents[pending].start:s.documents[later-1].after]; bodies != "" {
			text.WriteString("\n" + bodies)
		}
	}
	return text.String()
}

// bodyFrom is documentFrom by the start of the body.
func (s *Source) bodyFrom(offset int) int {
	i, _ := slices.BinarySearchFunc(s.documents, offset, func(d document, offset int) int { return d.start - offset })
	return i
}
