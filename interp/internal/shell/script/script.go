// Package script turns text into the library's syntax tree, a line of commands at a time.
//
// The tree gives the grammar, and words are read back from the text by their offsets. So where the
// parser would refuse or alter what bash accepts, it is shown a copy of the same length with that
// part masked. Each mend_*.go file mends one fault.
package script

import (
	"io"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Source is a text that has been parsed.
type Source struct {
	Text      string
	FirstLine int
	Lines     []Line
	// Fault is the syntax error that follows Lines, or nil. Bash runs what comes before it.
	Fault *Fault

	mayHavePattern bool
}

// Line is the statements that bash reads before it runs any of them: those up to a newline.
type Line = []*syntax.Stmt

// Parse parses text, whose first line has the given number.
func Parse(text string, firstLine int) *Source {
	if strings.IndexByte(text, 0) >= 0 {
		text = strings.ReplaceAll(text, "\x00", "")
	}
	s := &Source{Text: text, FirstLine: firstLine, mayHavePattern: mayHavePattern(text)}
	stmts, shown, err := parseMended(text, false)
	if s.mayHavePattern && strings.Contains(text, "\\\n)") {
		mendPatternEnds(text, stmts)
	}
	start := 0
	checkFunctions := mayDefineFunction(text)
	for i, stmt := range stmts {
		if checkFunctions {
			if at := mendFunctions(stmt); at >= 0 {
				s.Fault = s.unexpected(at)
				return s
			}
		}
		if err != nil && s.end(stmt) > faultOffset(err) {
			break // the parser ended a let in the middle of a word
		}
		if s.endsLine(stmt) || i == len(stmts)-1 && err == nil {
			s.Lines, start = append(s.Lines, stmts[start:i+1]), i+1
		}
	}
	if err != nil {
		s.Fault = s.describe(err, shown)
	}
	return s
}

// endsLine reports whether no other statement follows stmt on its line.
func (s *Source) endsLine(stmt *syntax.Stmt) bool {
	i := s.end(stmt)
	if stmt.Semicolon.IsValid() {
		i = Offset(stmt.Semicolon) + 1
	}
	i = skipBlanks(s.Text, min(i, len(s.Text)))
	return i == len(s.Text) || s.Text[i] == '\n' || s.Text[i] == '#'
}

func skipBlanks(text string, i int) int {
	for i < len(text) {
		if text[i] == '\\' && strings.HasPrefix(text[i+1:], "\n") {
			i++
		} else if text[i] != ' ' && text[i] != '\t' {
			break
		}
		i++
	}
	return i
}

// maxMends bounds the retries, each of which parses the text again.
const maxMends = 1000

// parseMended returns the statements before any error, and the text that the parser last saw.
// With enclosed, a stray ) is the end that the caller looks for, and no fault to mend.
func parseMended(text string, enclosed bool) (stmts []*syntax.Stmt, shown string, err error) {
	shown = maskDelimiters(maskHashes(maskBytes(text)))
	for range maxMends {
		stmts, err = parse(shown)
		if masked := maskEmptyPatterns(maskLets(maskHashesAfterLists(shown, stmts), stmts), stmts); masked != shown {
			shown = masked
			continue
		}
		if err == nil {
			break
		}
		mended, at := []byte(shown), min(faultOffset(err), len(shown))
		if enclosed && (strings.HasPrefix(shown[at:], ")") || nestsDeeply(shown)) {
			break
		}
		if enclosed && syntax.IsIncomplete(err) {
			mendDocumentEnd(mended, shown) // the others would scan all that is left open once more
		} else {
			mend(mended, shown, at)
		}
		if string(mended) == shown {
			break
		}
		shown = string(mended)
	}
	return stmts, shown, err
}

// nestsDeeply reports whether parentheses are piled up in text. Mending one $( ) scans those within
// it, which are mended in turn, so the work would double with each level.
func nestsDeeply(text string) bool {
	const maxDepth = 5
	depth := 0
	for i := 0; i < len(text) && depth <= maxDepth; i++ {
		if text[i] == '(' {
			depth++
		} else if text[i] == ')' && depth > 0 {
			depth--
		}
	}
	return depth > maxDepth
}

// mend masks what made the parser fail at an offset of text, if bash would have accepted it.
func mend(out []byte, text string, at int) bool {
	return mendDocumentEnd(out, text) || mendFunctionSubstitution(out, text) ||
		mendFunctionName(out, text, at) || mendExpansion(out, text, at) ||
		mendPattern(out, text, at) || mendSubscript(out, text, at) || mendNegation(out, text, at) || mendBuiltin(out, text, at) ||
		mendDelimiter(out, text, at)
}

// fill masks out[from:to] and keeps the numbers of the lines. Unless the mask is blank it must stay
// one word, so each newline becomes a continued line, or is lost if there is no room for that.
func fill(out []byte, from, to int, with byte) {
	for i := from; i < to; i++ {
		switch {
		case out[i] == '\n' && with == ' ':
		case out[i] == '\n' && i-1 > from && i+1 < to && out[i-1] == with:
			out[i-1] = '\\'
		default:
			out[i] = with
		}
	}
}

// continuesLine reports whether text[i] is within a line, which a backslash may have continued.
func continuesLine(text string, i int) bool { return text[i] != '\n' || i > 0 && text[i-1] == '\\' }

// parsers saves clearing the buffers of a new parser for each script.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func parse(text string) (stmts []*syntax.Stmt, err error) {
	parser := parsers.Get().(*syntax.Parser)
	for stmt, stmtErr := range parser.StmtsSeq(&textReader{text}) {
		if err = stmtErr; err != nil {
			break
		}
		stmts = append(stmts, stmt)
	}
	parsers.Put(parser)
	return stmts, err
}

// textReader gives EOF with its last bytes, which spares the parser a call.
type textReader struct{ rest string }

func (r *textReader) Read(b []byte) (int, error) {
	n := copy(b, r.rest)
	if r.rest = r.rest[n:]; r.rest == "" {
		return n, io.EOF
	}
	return n, nil
}
