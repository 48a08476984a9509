// Package plain reads a script that may be nothing but one command.
package plain

import (
	"errors"
	"fmt"
	"strings"
)

// Words returns the words of a script that is one command with nothing to expand.
//
// Outside quotes it refuses ; | & < > ( ), newlines, $, backquotes, globs, braces, backslashes,
// a comment and a tilde that would expand. Inside double quotes it refuses $, backquotes and
// backslashes. Inside single quotes it accepts anything.
func Words(script string) ([]string, error) {
	if strings.Contains(script, "\x00") {
		return nil, notPlain(0)
	}
	var words []string
	for script = strings.Trim(script, " \t\r\n"); script != ""; script = strings.TrimLeft(script, " \t") {
		word, rest, err := plainWord(script)
		if err != nil {
			return nil, err
		}
		words, script = append(words, word), rest
	}
	if len(words) == 0 {
		return nil, errors.New("the command is empty")
	}
	return words, nil
}

func plainWord(text string) (word, rest string, err error) {
	var b strings.Builder
	i := 0
	for ; i < len(text) && text[i] != ' ' && text[i] != '\t'; i++ {
		switch c := text[i]; {
		case c == '\'' || c == '"':
			quoted, _, closed := strings.Cut(text[i+1:], text[i:i+1])
			if at := strings.IndexAny(quoted, "$`\\"); c == '"' && at >= 0 {
				return "", "", notPlain(quoted[at])
			}
			if !closed {
				return "", "", fmt.Errorf("the quote %c is never closed: close it", c)
			}
			b.WriteString(quoted)
			i += len(quoted) + 1
		case strings.IndexByte(";|&<>()\n\r$`*?[]{}\\", c) >= 0, c == '#' && i == 0, c == '~' && tildeExpands(text[:i]):
			return "", "", notPlain(c)
		default:
			b.WriteByte(c)
		}
	}
	return b.String(), text[i:], nil
}

// tildeExpands reports whether bash expands a tilde after this much of a word: at its start, and
// after the "=" or a ":" of what looks like an assignment.
func tildeExpands(before string) bool {
	name, value, assigns := strings.Cut(before, "=")
	identifier := name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
	return before == "" || assigns && identifier && (value == "" || strings.HasSuffix(value, ":"))
}

func notPlain(c byte) error {
	return fmt.Errorf("only one plain command is allowed, and %q is shell syntax: put it in single quotes, or make separate calls", rune(c))
}

// Quote returns a script that runs words as one command, even if the first is a keyword or looks
// like an assignment. It uses no backslash, so Words gives them back.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'"'"'`) + "'"
	}
	return strings.Join(quoted, " ")
}
