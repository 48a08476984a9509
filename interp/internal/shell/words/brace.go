package words

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// braces is a brace expression in a word's text. close is 0 if there is none.
type braces struct {
	open, close int
	commas      []int
}

// outlook is what an opening brace would meet if it stood at some place, past any nested pairs.
// Each field is an offset, or 0 if there is none.
type outlook struct {
	close int // the first }
	comma int // the first comma that a } follows
	stray int // the last } before that comma
}

// findBraces returns the first brace expression at or after text[from]. It goes backwards, so that
// no brace needs a search of its own, of which a word could ask for any number in vain.
func findBraces(text string, from int) braces {
	if strings.IndexByte(text[from:], '{') < 0 {
		return braces{}
	}
	marks := make([]int, 0, 16)
	for i := from; i >= 0 && i < len(text); i = skipForBraces(text, i) {
		if c := text[i]; c == '{' || c == '}' || c == ',' {
			marks = append(marks, i)
		}
	}
	var ahead outlook
	outer := make([]outlook, 0, 4)
	first, nextOpen, dots := -1, len(text), len(text)
	for _, i := range slices.Backward(marks) {
		switch text[i] {
		case '}':
			outer = append(outer, ahead)
			ahead.close, ahead.stray = i, max(ahead.stray, i)
		case ',':
			if ahead.close > 0 {
				ahead.comma, ahead.stray = i, 0
			}
		case '{':
			if at := strings.Index(text[i:nextOpen], ".."); at >= 0 {
				dots = i + at
			}
			// After two dots any } closes, even one before the first comma.
			opens := ahead.comma > 0 && ahead.stray <= dots+2
			if !opens && ahead.close > 0 && ahead.close < nextOpen {
				_, opens = parseSequence(text[i+1 : ahead.close])
			}
			if opens && (i > 0 || !strings.HasPrefix(text, "{}")) {
				first = i
			}
			if nextOpen, ahead = i, (outlook{}); len(outer) > 0 {
				ahead, outer = outer[len(outer)-1], outer[:len(outer)-1]
			}
		}
	}
	if first < 0 {
		return braces{}
	}
	return matchBraces(text, first)
}

func skipForBraces(text string, i int) int {
	if strings.HasPrefix(text[i:], "<(") || strings.HasPrefix(text[i:], ">(") {
		return script.SkipCommands(text, i+1)
	}
	return script.Skip(text, i)
}

func matchBraces(text string, open int) braces {
	b := braces{open: open}
	depth, searched := 0, open
	for i := open + 1; i >= 0 && i < len(text); i = skipForBraces(text, i) {
		switch c := text[i]; {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == '}' && (len(b.commas) > 0 || strings.Contains(text[searched:i-1], "..")):
			b.close = i
			return b
		case c == '}':
			searched = max(i-2, open)
		case c == ',' && depth == 0:
			b.commas = append(b.commas, i)
		}
	}
	return braces{}
}

// expandBraces yields each text that text stands for. It looks only at text[from:].
func expandBraces(text string, from int, yield func(string)) {
	b := findBraces(text, from)
	if b.close == 0 {
		yield(text)
		return
	}
	before, after := text[:b.open], text[b.close+1:]
	rest := func(item string) { expandBraces(before+item+after, len(before)+len(item), yield) }
	if before == "" && after == "" {
		rest = yield
	}
	if len(b.commas) == 0 {
		s, _ := parseSequence(text[b.open+1 : b.close])
		s.each(rest)
		return
	}
	start := b.open + 1
	for _, end := range append(b.commas, b.close) {
		expandBraces(text[start:end], 0, rest)
		start = end + 1
	}
}

// sequence is {first..last..step}.
type sequence struct {
	first, last int64
	step        uint64
	width       int
	letters     bool
}

func parseSequence(text string) (s sequence, ok bool) {
	first, rest, found := strings.Cut(text, "..")
	if !found {
		return s, false
	}
	last, step, found := strings.Cut(rest, "..")
	if s.step = 1; found {
		n, err := strconv.ParseInt(step, 10, 64)
		if err != nil {
			return s, false
		}
		s.step = uint64(max(n, -n, 1))
	}
	if isLetter(first) && isLetter(last) {
		s.first, s.last, s.letters = int64(first[0]), int64(last[0]), true
		return s, true
	}
	var firstErr, lastErr error
	s.first, firstErr = strconv.ParseInt(first, 10, 64)
	s.last, lastErr = strconv.ParseInt(last, 10, 64)
	if isPadded(first) || isPadded(last) {
		s.width = max(len(first), len(last))
	}
	return s, firstErr == nil && lastErr == nil
}

func isLetter(text string) bool { return len(text) == 1 && text[0]|0x20 >= 'a' && text[0]|0x20 <= 'z' }

func isPadded(number string) bool {
	digits := strings.TrimPrefix(number, "-")
	return len(digits) > 1 && digits[0] == '0'
}

func (s sequence) each(yield func(string)) {
	left, step := uint64(s.last-s.first), int64(s.step)
	if s.last < s.first {
		left, step = -left, -step
	}
	for n := s.first; ; n, left = n+step, left-s.step {
		if yield(s.format(n)); left < s.step {
			return
		}
	}
}

func (s sequence) format(n int64) string {
	if s.letters && n == '\\' {
		return "''" // bash removes it as a quote
	} else if s.letters {
		return escapeAny(string(rune(n)), "`")
	}
	text := strconv.FormatInt(n, 10)
	if len(text) >= s.width {
		return text
	}
	digits := strings.TrimPrefix(text, "-")
	return text[:len(text)-len(digits)] + strings.Repeat("0", s.width-len(text)) + digits
}
