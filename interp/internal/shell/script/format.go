package script

import "strings"

// FormatBody returns the body of a function as bash prints it.
func FormatBody(text string) string { return strings.TrimSuffix(text, "\n") }
