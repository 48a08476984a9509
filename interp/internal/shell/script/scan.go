package script

import "strings"

// scanner finds the tokens of a script as bash's lexer does. It follows the grammar only as far as
// that decides what a token is, and leaves the rest to the parser.
type scanner struct {
	text string
	i    int
	// out is nil if the caller only asks where something ends.
	out *skeleton
	// failure is the first one. It moves i to the end of the text, which ends every loop.
	failure failure

	depth    int // of all that nests
	enclosed int // the depth of $( ) and <( ) alone
	doubts   int // the depth of (( that may yet be, or that proved to be, two subshells
	// pending are the here-documents that start after the next newline.
	pending []document

	findings
	heads        map[uint]head // by the offset of their command in the skeleton
	needsMending bool
}

// findings are what the tree does not tell, each in the order of the text.
type findings struct {
	documents     []document     // but for those within substitutions
	substitutions []substitution // the same
	patterns      []int          // the offset of each ( that needs extglob
}

// maxDepth bounds the scanner's recursion, and with it the times that a text is scanned again as the
// substitutions around it are run.
const maxDepth = 1000

// enter reports whether the scanner may go a level deeper. If so, leave must follow.
func (s *scanner) enter() bool {
	if s.depth == maxDepth {
		s.fail(failure{kind: tooDeep, at: s.i, limit: maxDepth})
		return false
	}
	s.depth++
	return true
}

func (s *scanner) leave() { s.depth-- }

func (s *scanner) more() bool { return s.i < len(s.text) }

func (s *scanner) at(prefix string) bool { return strings.HasPrefix(s.text[s.i:], prefix) }

// result returns where the scanner is, or -1 if it has failed.
func (s *scanner) result() int {
	if s.failed() {
		return -1
	}
	return s.i
}

// Skip returns the offset after the escape, quotation or substitution that starts at text[i]. It
// returns i+1 for any other character, and -1 if the construct is not closed.
func Skip(text string, i int) int {
	if classes[text[i]] != quoting {
		return i + 1
	}
	s := scanner{text: text, i: i}
	s.part()
	return s.result()
}

// Close returns the offset of the bracket that closes the ( or [ at text[i], or -1.
func Close(text string, i int) int {
	s := scanner{text: text, i: i}
	s.brackets()
	return max(s.result()-1, -1)
}

// SkipCommands returns the offset after the ) that ends the commands after the ( at text[i], or -1.
func SkipCommands(text string, i int) int {
	s := scanner{text: text, i: i}
	s.substitution()
	return s.result()
}

// WordEnd returns the offset after the word that starts at text[i].
func WordEnd(text string, i int) int {
	s := scanner{text: text, i: i}
	s.wordParts(argument)
	return s.i
}

// Index returns the offset of the first c outside quotations and substitutions, or -1.
func Index(text string, c byte) int {
	for i := 0; i >= 0 && i < len(text); i = Skip(text, i) {
		if text[i] == c {
			return i
		}
	}
	return -1
}

// ArithmeticEnd returns the offset of the )) that closes the (( at text[i]. It returns -1 if there
// is none, as in ((a) | b), where the parentheses are those of subshells.
func ArithmeticEnd(text string, i int) int {
	if !strings.HasPrefix(text[i:], "((") {
		return -1
	}
	if end := Close(text, i+1); end >= 0 && strings.HasPrefix(text[end:], "))") {
		return end
	}
	return -1
}

// Items returns the words between the parentheses of name=(…).
func Items(list string) (words []string) {
	s := scanner{text: list}
	for s.skipListSpace(); s.more(); s.skipListSpace() {
		start := s.i
		if s.item(); s.i == start {
			s.i++ // an operator, in a list that was quoted
		}
		words = append(words, list[start:s.i])
	}
	return words
}
