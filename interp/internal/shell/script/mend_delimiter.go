package script

import "strings"

// maskDelimiters hides the delimiter of each here-document that looks like an expansion, as in
// <<$END, and the line that repeats it. The parser refuses or misreads it; to bash it is plain text.
func maskDelimiters(text string) string {
	for i := 0; ; {
		n := strings.Index(text[i:], "<<")
		if n < 0 {
			return text
		}
		i += n + len("<<")
		start := skipBlanks(text, i+len(text[i:])-len(strings.TrimPrefix(text[i:], "-")))
		if !strings.HasPrefix(text[start:], "$") || strings.HasSuffix(text[:i], "<<<") {
			continue
		}
		end := delimiterEnd(text, start)
		delimiter := text[start:end]
		if n := strings.Index(text[end:]+"\n", "\n"+delimiter+"\n"); n >= 0 && !strings.ContainsAny(delimiter, `'"\`) {
			mask, closer := strings.Repeat("%", len(delimiter)), end+n+1
			text = text[:start] + mask + text[end:closer] + mask + text[closer+len(mask):]
		}
	}
}

// delimiterEnd is WordEnd short of the next <<, whose delimiter would else be scanned once for each
// one before it.
func delimiterEnd(text string, start int) int {
	before, _, _ := strings.Cut(text[start:], "<<")
	return start + WordEnd(before, 0)
}

// mendDelimiter masks such a delimiter at a fault if no line repeats it, so that the here-document
// runs to the end of the text.
func mendDelimiter(out []byte, text string, at int) bool {
	before := strings.TrimSuffix(strings.TrimRight(text[:at], " \t"), "-")
	if !strings.HasPrefix(text[at:], "$") || !strings.HasSuffix(before, "<<") || strings.HasSuffix(before, "<<<") {
		return false
	}
	end := delimiterEnd(text, at)
	if strings.ContainsAny(text[at:end], "'\"\\") || Skip(text[:end], at) < 0 {
		return false
	}
	for line := range strings.Lines(text[end:]) {
		if strings.Trim(line, "\t\n") == text[at:end] {
			return false
		}
	}
	fill(out, at, end, '%')
	return true
}
