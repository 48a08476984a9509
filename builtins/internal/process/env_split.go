package process

import (
	"errors"
	"strings"
)

// wordList gathers words a piece at a time.
type wordList struct {
	words []string
	word  []byte
	open  bool // a word has begun, though it may be empty
}

func (w *wordList) add(text string) { w.word, w.open = append(w.word, text...), true }

func (w *wordList) endWord() []string {
	if w.open {
		w.words, w.word, w.open = append(w.words, string(w.word)), w.word[:0], false
	}
	return w.words
}

// splitText splits the text of env -S, which may have quotes, escapes, ${NAME} and a comment.
func splitText(text string, lookUp func(string) (string, bool)) (words []string, err error) {
	var w wordList
	var quote byte
	for text != "" && err == nil {
		c, rest := text[0], text[1:]
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote, w.open = c, true
		case quote == 0 && strings.IndexByte(" \t\n\v\f\r", c) >= 0:
			w.endWord()
		case c == '#' && !w.open:
			rest = ""
		case c == '\\' && (quote != '\'' || strings.HasPrefix(rest, `\`) || strings.HasPrefix(rest, "'")):
			rest, err = w.addEscape(rest, quote != 0)
		case c == '$' && quote != '\'':
			name, after, closed := strings.Cut(rest, "}")
			if !closed || !strings.HasPrefix(name, "{") || !isVariableName(name[1:]) {
				return nil, errors.New("only ${VARNAME} expansion is supported, error at: " + text)
			}
			if value, set := lookUp(name[1:]); set {
				w.add(value)
			}
			rest = after
		default:
			w.add(text[:1])
		}
		text = rest
	}
	if err == nil && quote != 0 {
		err = errors.New("no terminating quote in -S string")
	}
	return w.endWord(), err
}

func (w *wordList) addEscape(text string, quoted bool) (rest string, err error) {
	if text == "" {
		return "", errors.New("invalid backslash at end of string in -S")
	}
	switch i := strings.IndexByte(`"#$'\_fnrtv`, text[0]); {
	case text[0] == 'c' && quoted:
		return "", errors.New(`'\c' must not appear in double-quoted -S string`)
	case text[0] == 'c':
		return "", nil
	case text[0] == '_' && !quoted:
		w.endWord()
	case i < 0:
		return "", errors.New(`invalid sequence '\` + text[:1] + "' in -S")
	default:
		w.add("\"#$'\\ \f\n\r\t\v"[i : i+1])
	}
	return text[1:], nil
}

func isVariableName(name string) bool {
	return name != "" && name[0] > '9' && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
}
