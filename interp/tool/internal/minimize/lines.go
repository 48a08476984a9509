package minimize

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A pattern is a regular expression compiled on first use, so that it costs nothing at start-up.
type pattern func() *regexp.Regexp

func newPattern(expr string) pattern {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

// maxNoise is the length beyond which no line is taken for a runner's own.
const maxNoise = 1024

func (p pattern) matches(line string) bool {
	return len(line) <= maxNoise && p().MatchString(line)
}

// in reports whether any of the lines matches.
func (p pattern) in(lines []string) bool {
	return slices.ContainsFunc(lines, p.matches)
}

// without returns a copy of lines that lacks those that are noise. It asks about each once, in order.
func without(lines []string, noise func(line string) bool) []string {
	var kept []string
	for _, line := range lines {
		if !noise(line) {
			kept = append(kept, line)
		}
	}
	return kept
}

// escape matches a control sequence, such as a colour, or a hyperlink's marker.
var escape = newPattern(`\x1b(?:\[[0-?]*[ -/]*[@-~]|\]8;[^\x07\x1b\n]*(?:\x07|\x1b\\))`)

// stripEscapes removes ANSI codes, and the carriage return that a terminal puts before a newline.
func stripEscapes(text string) string {
	if strings.Count(text, "\r\n") == strings.Count(text, "\n") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return escape().ReplaceAllLiteralString(text, "")
}

// fold joins lines, writing a run of equal ones as "line (×N)" where that is shorter.
func fold(lines []string) []byte {
	var text []byte
	for len(lines) > 0 {
		line, n := lines[0], 1
		for n < len(lines) && lines[n] == line {
			n++
		}
		lines = lines[n:]
		if (n-1)*len(line) > len(" (×NN)") && strings.TrimSpace(line) != "" {
			text = fmt.Appendf(text, "%s (×%d)\n", line, n)
			continue
		}
		for range n {
			text = append(append(text, line...), '\n')
		}
	}
	return text
}

// indent counts the spaces that begin line.
func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
