package script

import "strings"

// mendDocumentEnd blanks each $( ) whose ) is on the last line of its here-document, as in "EOF)".
// Bash ends the document there, and the parser reads on.
func mendDocumentEnd(out []byte, text string) bool {
	for i := 0; i+1 < len(text); i++ {
		if text[i] != '$' || text[i+1] != '(' {
			continue
		}
		if end := closeAfterDocument(text, i+1); end >= 0 && isActive(text, i) {
			fill(out, i+2, end, ' ')
			return true
		}
	}
	return false
}

// closeAfterDocument returns the offset of such a ) for the ( at text[open], or -1.
func closeAfterDocument(text string, open int) int {
	first, body, _ := strings.Cut(text[open+1:], "\n")
	before, after, found := strings.Cut(first, "<<")
	if !found || strings.HasPrefix(after, "<") || strings.ContainsAny(before, "()") {
		return -1
	}
	after, stripsTabs := strings.CutPrefix(after, "-")
	after = after[skipBlanks(after, 0):]
	delimiter := unquote(after[:strings.IndexAny(after+" ", " \t;&|()<>")])
	at := len(text) - len(body)
	for line := range strings.Lines(body) {
		if at += len(line); stripsTabs {
			line = strings.TrimLeft(line, "\t")
		}
		rest, isEnd := strings.CutPrefix(line, delimiter)
		if isEnd && (rest == "\n" || rest == "") {
			break
		}
		if rest = strings.TrimLeft(rest, " "); isEnd && strings.HasPrefix(rest, ")") {
			return at - len(rest)
		}
	}
	return -1
}

// unquote returns the line that ends a here-document, given the word after <<.
func unquote(word string) string {
	return strings.NewReplacer(`'`, "", `"`, "", `\`, "").Replace(word)
}
