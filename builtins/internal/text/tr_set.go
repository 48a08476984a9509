package text

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

type byteSet [256]bool

// trSet is an operand of tr: a sequence of bytes, with what the checks of its form need to know.
type trSet struct {
	runs  []trRun
	fills []int // the indexes of the runs that came from [c*]

	hasClass, hasOtherClass, endsWithClass, hasEquivalence bool
}

// trRun is a byte and how often it repeats.
type trRun struct {
	value      byte
	count      int64
	startsCase bool // it is the first of [:upper:] or [:lower:]
}

func (s *trSet) length() (n int64) {
	for _, run := range s.runs {
		n += run.count
	}
	return n
}

func (s *trSet) members() (set byteSet) {
	for _, run := range s.runs {
		set[run.value] = set[run.value] || run.count > 0
	}
	return set
}

func (s *trSet) isUniform() bool {
	members := s.members()
	first := slices.Index(members[:], true)
	return !slices.Contains(members[first+1:], true)
}

func (s *trSet) complement() {
	members := s.members()
	s.runs = make([]trRun, 0, len(members))
	for value, member := range members {
		if !member {
			s.runs = append(s.runs, trRun{value: byte(value), count: 1})
		}
	}
}

func (s *trSet) caseStarts() (starts []int64) {
	var at int64
	for _, run := range s.runs {
		if run.startsCase {
			starts = append(starts, at)
		}
		at += run.count
	}
	return starts
}

// casesAlignWith reports whether each [:upper:] or [:lower:] that from reaches has one opposite it.
func (s *trSet) casesAlignWith(from *trSet) bool {
	return !slices.ContainsFunc(s.caseStarts(), func(at int64) bool {
		return at <= from.length() && !slices.Contains(from.caseStarts(), at)
	})
}

func (s *trSet) addRange(low, high byte) {
	for value := int(low); value <= int(high); value++ {
		s.runs = append(s.runs, trRun{value: byte(value), count: 1})
	}
}

// trText is an operand with its escapes replaced. Syntax is a copy of text with a NUL for each
// byte that was escaped, as such a byte has no special meaning.
type trText struct{ text, syntax string }

func (t trText) from(i int) trText { return trText{t.text[i:], t.syntax[i:]} }

func unescapeTrSet(operand string, warn func(string)) trText {
	var text, syntax []byte
	for i := 0; i < len(operand); i++ {
		c, meaning := operand[i], operand[i]
		if c == '\\' && i+1 == len(operand) {
			warn("warning: an unescaped backslash at end of string is not portable")
		} else if c == '\\' {
			var n int
			c, n = trEscape(operand[i+1:], warn)
			i, meaning = i+n, 0
		}
		text, syntax = append(text, c), append(syntax, meaning)
	}
	return trText{string(text), string(syntax)}
}

// trEscape reads what follows a backslash, and returns its length too.
func trEscape(text string, warn func(string)) (c byte, n int) {
	if i := strings.IndexByte("abtnvfr", text[0]); i >= 0 {
		return '\a' + byte(i), 1
	}
	for ; n < min(3, len(text)) && text[n]-'0' < 8; n++ {
		if c >= 0o40 {
			warn("warning: the ambiguous octal escape \\" + text[:3] +
				" is being\n\tinterpreted as the 2-byte sequence \\0" + text[:2] + ", " + text[2:3])
			break
		}
		c = c<<3 | (text[n] - '0')
	}
	if n == 0 {
		return text[0], 1
	}
	return c, n
}

func parseTrSet(operand string, warn func(string)) (s trSet, err error) {
	var n int
	for t := unescapeTrSet(operand, warn); t.text != ""; t = t.from(n) {
		s.endsWithClass = false
		switch n, err = s.addBracket(t); {
		case err != nil:
			return s, err
		case n > 0:
		case len(t.text) < 3 || t.syntax[1] != '-':
			s.addRange(t.text[0], t.text[0])
			n = 1
		case t.text[0] > t.text[2]:
			return s, errors.New("range-endpoints of '" + showByte(t.text[0]) + "-" + showByte(t.text[2]) +
				"' are in reverse collating sequence order")
		default:
			s.addRange(t.text[0], t.text[2])
			n = 3
		}
	}
	return s, nil
}

func showByte(c byte) string {
	if c >= ' ' && c <= '~' {
		return string(rune(c))
	}
	return string([]byte{'\\', '0' + c>>6, '0' + c>>3&7, '0' + c&7})
}

// addBracket adds the [:class:], [=c=] or [c*n] that t begins with, and returns its length or 0.
func (s *trSet) addBracket(t trText) (int, error) {
	if len(t.text) < 3 || t.syntax[0] != '[' {
		return 0, nil
	}
	if mark := t.syntax[1:2]; mark == ":" || mark == "=" {
		if end := strings.Index(t.syntax[2:], mark+"]"); end >= 0 {
			err := s.addNamed(mark, t.text[2:2+end])
			// [:*3]…:] is a repeat after all.
			if _, rest := ascii.CutDigits(t.syntax[3:]); err == nil || t.syntax[2] != '*' || !strings.HasPrefix(rest, "]") {
				return end + 4, err
			}
		}
	}
	end := strings.IndexAny(t.syntax[3:], "]\x00")
	if t.syntax[2] != '*' || end < 0 || t.syntax[3+end] != ']' {
		return 0, nil
	}
	return end + 4, s.addRepeat(t.text[1], t.text[3:3+end])
}

func (s *trSet) addRepeat(value byte, digits string) error {
	base := 10
	if digits == "" || digits[0] == '0' {
		base = 8
	}
	count, err := strconv.ParseUint("0"+digits, base, 48)
	if err != nil {
		return errors.New("invalid repeat count " + command.QuoteValue(digits) + " in [c*n] construct")
	}
	if count == 0 {
		s.fills = append(s.fills, len(s.runs))
	}
	s.runs = append(s.runs, trRun{value: value, count: int64(count)})
	return nil
}

func (s *trSet) addNamed(mark, name string) error {
	switch {
	case name == "" && mark == ":":
		return errors.New("missing character class name '[::]'")
	case name == "":
		return errors.New("missing equivalence class character '[==]'")
	case mark == ":":
		return s.addClass(name)
	case len(name) > 1:
		return errors.New(name + ": equivalence class operand must be a single character")
	}
	s.addRange(name[0], name[0])
	s.hasEquivalence = true
	return nil
}

func (s *trSet) addClass(name string) error {
	bounds := classBounds(name)
	if bounds == "" {
		return errors.New("invalid character class " + command.QuoteValue(name))
	}
	first := len(s.runs)
	for ; bounds != ""; bounds = bounds[2:] {
		s.addRange(bounds[0], bounds[1])
	}
	isCase := name == "upper" || name == "lower"
	s.runs[first].startsCase = isCase
	s.hasClass, s.hasOtherClass, s.endsWithClass = true, s.hasOtherClass || !isCase, true
	return nil
}

// classBounds returns the first and the last byte of each range in a class.
func classBounds(name string) string {
	switch name {
	case "alnum":
		return "09AZaz"
	case "alpha":
		return "AZaz"
	case "blank":
		return "\t\t  "
	case "cntrl":
		return "\x00\x1f\x7f\x7f"
	case "digit":
		return "09"
	case "graph":
		return "!~"
	case "lower":
		return "az"
	case "print":
		return " ~"
	case "punct":
		return "!/:@[`{~"
	case "space":
		return "\t\r  "
	case "upper":
		return "AZ"
	case "xdigit":
		return "09AFaf"
	}
	return ""
}
