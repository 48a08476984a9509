package compare

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/quoting"
)

// shellQuote quotes a word if the shell would need it to be. Control characters stay as they are.
func shellQuote(word string) string { return quoting.Shell.Quote(word, "") }

// headerName writes a file's name as patch can read it back: in C's quotes, unless it is plain.
func headerName(name string) string {
	b := []byte{'"'}
	for _, c := range []byte(name) {
		switch {
		case c == '"' || c == '\\':
			b = append(b, '\\', c)
		case c >= '\a' && c <= '\r':
			b = append(b, '\\', "abtnvfr"[c-'\a'])
		case c < ' ' || c >= 0x80:
			b = append(b, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		default:
			b = append(b, c)
		}
	}
	if len(b) == 1+len(name) && !strings.Contains(name, " ") {
		return name
	}
	return string(append(b, '"'))
}
