// Package saved names the ways of saving a script that bash does not allow for. Its own messages
// about those, such as "unexpected end of file", never give the cause.
package saved

import "strings"

// Mark is the byte order mark that some editors put before UTF-8.
const Mark = "\uFEFF"

const consequence = ", which bash misreads: "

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
	return ""
}

// IsFault reports whether a message holds what Fault returned.
func IsFault(message string) bool { return strings.Contains(message, consequence) }
