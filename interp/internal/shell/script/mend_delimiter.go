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
		end := WordEnd(text, start)
		delimiter := text[start:end]
		if n := strings.Index(text[end:]+"\n", "\n"+delimiter+"\n"); n >= 0 && !strings.ContainsAny(delimiter, `'"\`) {
			mask, closer := strings.Repeat("%", len(delimiter)), end+n+1
			text = text[:start] + mask + text[end:closer] + mask + text[closer+len(mask):]
		}
	}
}
