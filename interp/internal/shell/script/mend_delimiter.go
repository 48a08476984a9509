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
		if closer := closerOf(text, start, end); closer >= 0 && !strings.ContainsAny(delimiter, `'"\`) {
			mask := strings.Repeat("%", len(delimiter))
			text = text[:start] + mask + text[end:closer] + mask + text[closer+len(mask):]
		}
	}
}

// closerOf returns the offset at which a later line repeats the delimiter text[start:end], or -1.
// Tabs may come before it only under <<-.
func closerOf(text string, start, end int) int {
	stripsTabs := strings.HasSuffix(strings.TrimRight(text[:start], " \t"), "<<-")
	offset := end
	for line := range strings.Lines(text[end:]) {
		rest := line
		if stripsTabs {
			rest = strings.TrimLeft(line, "\t")
		}
		if offset > end && strings.TrimSuffix(rest, "\n") == text[start:end] {
			return offset + len(line) - len(rest)
		}
		offset += len(line)
	}
	return -1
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
	if closerOf(text, at, end) >= 0 {
		return false
	}
	fill(out, at, end, '%')
	return true
}
