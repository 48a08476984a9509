package script

import (
	"bytes"
	"io"

	"mvdan.cc/sh/v3/syntax"
)

// skeleton is what the parser is shown: operators, reserved words and an x for any other word,
// each followed by a blank. The origin of a token is where it starts in the script, and that of its
// blank is where it ends, so both ends of every node can be found.
type skeleton struct {
	text    []byte
	origins []int32
}

func (k *skeleton) truncate(n int) {
	k.text = k.text[:n]
	k.origins = k.origins[:n]
}

// endOf returns the offset after the last token of stmt. The library leaves out the -p of a time
// that has no command.
func (k *skeleton) endOf(stmt *syntax.Stmt) int {
	end := int(stmt.End().Offset())
	if bytes.HasPrefix(k.text[end:], []byte(" -p ")) {
		return end + len(" -p")
	}
	return end
}

// endsLine reports whether a newline follows the token that ends at an offset.
func (k *skeleton) endsLine(end int) bool { return bytes.HasPrefix(k.text[end:], []byte(" \n")) }

// tokenBefore returns where the last token that starts before an offset starts.
func (k *skeleton) tokenBefore(offset int) int {
	return bytes.LastIndexByte(bytes.TrimRight(k.text[:offset], " "), ' ') + 1
}

// write adds to the skeleton what stands for the text at an offset.
func (s *scanner) write(shown string, origin int) {
	if k := s.out; k != nil && !s.failed() {
		for i := range len(shown) {
			k.text = append(k.text, shown[i])
			k.origins = append(k.origins, int32(origin))
		}
	}
}

// show adds a token that stands for the text from start to where the scanner is.
func (s *scanner) show(token string, start int) {
	s.write(token, start)
	s.write(" ", s.i)
}

// take shows the token that ends at an offset, and moves past it.
func (s *scanner) take(token string, end int) {
	start := s.i
	s.i = end
	s.show(token, start)
}

// shown returns the length of the skeleton so far.
func (s *scanner) shown() int {
	if s.out == nil {
		return 0
	}
	return len(s.out.text)
}

// retract takes back all that was shown after the skeleton had a length of n.
func (s *scanner) retract(n int) {
	if s.out != nil && !s.failed() {
		s.out.truncate(n)
	}
}

// position returns a position for an offset in the script, where the parser is to see nothing.
func (s *scanner) position(origin int) syntax.Pos {
	pos := syntax.NewPos(uint(s.shown()), 1, 1)
	s.write(" ", origin)
	return pos
}

// skeletonReader gives EOF with its last bytes, which spares the parser a call.
type skeletonReader struct{ rest []byte }

func (r *skeletonReader) Read(b []byte) (int, error) {
	n := copy(b, r.rest)
	if r.rest = r.rest[n:]; len(r.rest) == 0 {
		return n, io.EOF
	}
	return n, nil
}
