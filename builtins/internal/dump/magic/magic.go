// Package magic guesses what a file holds, and says so in the words of file 5.44.
package magic

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/regex"
)

const (
	// MostRead is how much of a file can bear on a guess, but for the tables of a program.
	MostRead = 7 << 20
	// sampleSize is how much is read at first, and all that decides an encoding.
	sampleSize = 64 << 10
)

// Kind is a guess.
type Kind struct{ Description, MIME, Charset string }

// guess is a Kind less its character set. The zero value is none.
type guess struct{ description, mime string }

// Guesser keeps its buffer and its compiled patterns from file to file. The zero value is ready.
type Guesser struct {
	buf      []byte
	patterns map[string]*regex.Regexp
}

// sample is the start of a file, and the means to read more.
type sample struct {
	data []byte
	file io.ReaderAt
	size int64 // negative for a stream
}

// Guess examines a file. A negative size says that it is the start of a stream.
func (g *Guesser) Guess(file io.ReaderAt, size int64) Kind {
	if g.buf == nil {
		g.buf, g.patterns = make([]byte, sampleSize), map[string]*regex.Regexp{}
	}
	n, _ := file.ReadAt(g.buf, 0) // what cannot be read bears on nothing
	s := &sample{g.buf[:n], file, size}
	switch n {
	case 0:
		return Kind{"empty", "application/x-empty", "binary"}
	case 1:
		return Kind{"very short file (no magic)", "application/octet-stream", "binary"}
	}
	text := decode(s.data)
	charset := text.charset
	found := s.tar()
	if found == (guess{}) {
		found = cmp.Or(s.json(), csv(text), s.binary())
	}
	if found != (guess{}) {
		return Kind{found.description, found.mime, charset}
	}
	if trimmed := bytes.TrimRight(s.data, "\x00"); len(trimmed) < n && n < sampleSize {
		text = decode(s.data[:min(n, len(trimmed)+(len(trimmed)&^n&1))]) // UTF-16 keeps its last NUL
	}
	if text.name == "" || len(text.utf8) == 0 {
		return Kind{"data", "application/octet-stream", charset}
	}
	found = g.language(text.utf8)
	return Kind{text.describe(found.description), cmp.Or(found.mime, "text/plain"), charset}
}

// at returns up to n bytes from an offset.
func (s *sample) at(offset uint64, n int) []byte {
	if size := uint64(len(s.data)); offset <= size && uint64(n) <= size-offset {
		return s.data[offset:][:n]
	}
	b := make([]byte, n)
	n, _ = s.file.ReadAt(b, int64(offset))
	return b[:n]
}

// field returns n bytes from an offset, with NULs for those past the end.
func (s *sample) field(offset uint64, n int) []byte {
	b := s.at(offset, n)
	return append(b[:len(b):len(b)], make([]byte, n-len(b))...)
}

func (s *sample) has(offset int, text string) bool {
	return offset+len(text) <= len(s.data) && string(s.data[offset:offset+len(text)]) == text
}

func cString(b []byte) string {
	b, _, _ = bytes.Cut(b, []byte{0})
	return string(b)
}

func (s *sample) json() guess {
	start := bytes.TrimLeft(s.data, " \t\r\n")
	if len(start) == 0 || start[0] != '{' && start[0] != '[' {
		return guess{}
	}
	data := s.data
	if len(data) == sampleSize {
		data = s.at(0, int(min(uint64(s.size), MostRead)))
	}
	if json.Valid(data) {
		return guess{"JSON text data", "application/json"}
	}
	lines := bytes.SplitN(bytes.TrimSpace(data), []byte{'\n'}, 3)
	if len(lines) > 1 && json.Valid(lines[0]) && json.Valid(lines[1]) && lines[1][0] == lines[0][0] {
		return guess{"New Line Delimited JSON text data", "application/x-ndjson"}
	}
	return guess{}
}

// csv wants the first ten lines, or all and at least three, to have the same two or more fields.
func csv(t text) guess {
	lines, commas, wanted, quoted := 0, 0, 0, false
	for _, c := range t.utf8 {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == ',':
			commas++
		case c == '\n':
			if wanted = cmp.Or(wanted, commas); commas != wanted || wanted == 0 {
				return guess{}
			}
			lines, commas = lines+1, 0
		}
		if lines == 10 {
			break
		}
	}
	if lines < 3 {
		return guess{}
	}
	return guess{"CSV text", "text/csv"}
}

func (s *sample) tar() guess {
	const block, sumAt, sumSize, magicAt = 512, 148, 8, 257
	if len(s.data) < block {
		return guess{}
	}
	stated, err := strconv.ParseInt(strings.Trim(string(s.data[sumAt:][:sumSize]), " \x00"), 8, 32)
	if err != nil {
		return guess{}
	}
	for _, c := range slices.Concat(s.data[:sumAt], bytes.Repeat([]byte{' '}, sumSize), s.data[sumAt+sumSize:block]) {
		stated -= int64(c)
	}
	switch {
	case stated != 0:
		return guess{}
	case s.has(magicAt, "ustar  \x00"):
		return guess{"POSIX tar archive (GNU)", "application/x-tar"}
	case s.has(magicAt, "ustar\x00"):
		return guess{"POSIX tar archive", "application/x-tar"}
	}
	return guess{"tar archive", "application/x-tar"}
}
