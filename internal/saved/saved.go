// Package saved names the ways of saving a script that bash does not allow for. Its own messages
// about those, such as "unexpected end of file", never give the cause.
package saved

import (
	"slices"
	"strings"
)

// Mark is the byte order mark that some editors put before UTF-8.
const Mark = "\uFEFF"

const (
	consequence  = ", which bash misreads: "
	noBreakSpace = "\u00a0"
	colourStart  = "\x1b["
)

// IsUTF16 reports whether text starts as a script in UTF-16 does, with or without a byte order mark.
func IsUTF16(text string) bool {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return true
	}
	return len(text) >= 4 && (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0) && (text[0] == 0) != (text[1] == 0)
}

// Fault says what is wrong with the way that a script was saved and how to mend it, or returns "".
func Fault(text string) string {
	switch {
	case IsUTF16(text):
		return "the script is in UTF-16" + consequence + "save it as UTF-8"
	case strings.Contains(text, "\r\n"):
		return "the script has CRLF line ends" + consequence + `convert it with sed -i 's/\r$//' FILE`
	case strings.Contains(text, "\r") && !strings.Contains(text, "\n"):
		return "the script has CR line ends" + consequence + `convert it with sed -i 's/\r/\n/g' FILE`
	case strings.HasPrefix(text, Mark):
		return "the script starts with a byte order mark" + consequence + "save it as UTF-8 without one"
	}
	return keywordFault(text)
}

// keywordFault is NameFault for a keyword that starts a line. Such a command never gets to be
// looked for, since the "then" or "do" after it is a syntax error.
func keywordFault(text string) string {
	if NameFault(text) == "" {
		return ""
	}
	for line := range strings.Lines(text) {
		word, _, _ := strings.Cut(strings.TrimLeft(line, " \t"), " ")
		bare := strings.TrimLeft(word, noBreakSpace)
		for strings.HasPrefix(bare, colourStart) {
			_, bare, _ = strings.Cut(bare, "m")
		}
		if end := strings.IndexAny(bare, noBreakSpace+"\x1b"); end >= 0 {
			bare = bare[:end]
		}
		if bare != word && slices.Contains([]string{"if", "for", "while", "until", "case", "function"}, bare) {
			return NameFault(word)
		}
	}
	return ""
}

// NameFault is Fault for what pasting leaves in a script. That can be meant in a string, so it is
// looked for only in the name of a command.
func NameFault(name string) string {
	switch {
	case strings.Contains(name, noBreakSpace):
		return "a command has a no-break space" + consequence + "type an ordinary one"
	case strings.Contains(name, colourStart):
		return "a command has a terminal's colour codes" + consequence + "remove them"
	}
	return ""
}

// IsFault reports whether a message holds what Fault or NameFault returned.
func IsFault(message string) bool { return strings.Contains(message, consequence) }
