package diff

import (
	"strconv"
	"unicode/utf8"
)

// NoNewline follows a line that lacks its newline.
const NoNewline = "\\ No newline at end of file\n"

// Heading says whether a line of the old text can head the hunks below it, as the first line of a
// function does, and returns the text to show.
type Heading func(line []byte) (text []byte, ok bool)

// GitHeading is git's default Heading: a line that starts as an identifier does.
func GitHeading(line []byte) ([]byte, bool) {
	if c := line[0]; c|0x20-'a' > 'z'-'a' && c != '_' && c != '$' {
		return nil, false
	}
	return ClipGitHeading(line), true
}

// ClipGitHeading cuts a heading as git does: to 80 bytes of valid UTF-8, without trailing space.
func ClipGitHeading(text []byte) []byte {
	text = gitSpace.trimEnd(text[:min(len(text), 80)])
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRune(text[i:])
		if r == utf8.RuneError && size == 1 {
			return text[:i]
		}
		i += size
	}
	return text
}

// Headings returns the nearest heading above each hunk, or nil where there is none.
func (s *Script) Headings(hunks []Hunk, heading Heading) [][]byte {
	texts := make([][]byte, len(hunks))
	if heading == nil {
		return texts
	}
	var last []byte
	searched := 0
	for n, h := range hunks {
		for i := h.Old.Start - 1; i >= searched; i-- {
			if text, ok := heading(s.Old.Line(i)); ok {
				last = text
				break
			}
		}
		texts[n], searched = last, h.Old.Start
	}
	return texts
}

// AppendUnified appends the hunks in the unified format, without the lines that name the files.
// The heading may be nil.
func (s *Script) AppendUnified(b []byte, heading Heading) []byte {
	hunks := s.Hunks()
	for n, text := range s.Headings(hunks, heading) {
		b = hunks[n].AppendHeader(b)
		if text != nil {
			b = append(append(b, ' '), text...)
		}
		b = append(b, '\n')
		for op, line := range s.Lines(hunks[n]) {
			b = append(append(b, byte(op)), line...)
			if line[len(line)-1] != '\n' {
				b = append(b, "\n"+NoNewline...)
			}
		}
	}
	return b
}

// AppendHeader appends "@@ -1,2 +3,4 @@".
func (h Hunk) AppendHeader(b []byte) []byte {
	b = h.Old.appendUnified(append(b, "@@ -"...))
	b = h.New.appendUnified(append(b, " +"...))
	return append(b, " @@"...)
}

func (r Range) appendUnified(b []byte) []byte {
	b = strconv.AppendInt(b, int64(min(r.Start+1, r.End)), 10)
	if r.Len() == 1 {
		return b
	}
	return strconv.AppendInt(append(b, ','), int64(r.Len()), 10)
}
