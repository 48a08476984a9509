package ignore

import (
	"errors"
	"strconv"
	"strings"
)

// maxAlternatives bounds the rules that the braces of one glob expand to.
const maxAlternatives = 1 << 16

// ParseGlobs is Parse for ripgrep's dialect; see [List.AddGlob]. It leaves out the faulty lines,
// and returns an error for each.
func ParseGlobs(source string, data []byte) (*List, []error) {
	l := new(List)
	var faults []error
	for i, line := range splitLines(data) {
		if err := l.AddGlob(source, i+1, line); err != nil {
			faults = append(faults, errors.New(source+": line "+strconv.Itoa(i+1)+": "+err.Error()))
		}
	}
	return l, faults
}

// AddGlob is Add for ripgrep's dialect, in which {a,b} is a choice and a malformed glob is an error.
func (l *List) AddGlob(source string, number int, line string) error {
	if !strings.HasSuffix(line, `\ `) {
		line = strings.TrimRight(line, " \t\r")
	}
	rule, ok := parseRule(source, number, line)
	if !ok {
		return nil
	}
	globs, fault := expand(rule.glob)
	if fault != "" {
		return errors.New("error parsing glob '" + line + "': " + fault)
	}
	for _, rule.glob = range globs {
		l.add(rule)
	}
	return nil
}

// expand returns the globs without braces that glob stands for, or what is wrong with it.
func expand(glob string) (globs []string, fault string) {
	globs = []string{""}
	var choices []string
	start, inBraces := 0, false
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\':
			if i++; i == len(glob) {
				return nil, `dangling '\'`
			}
		case c == '[':
			size, _ := matchBracket(glob[i:], 0, false)
			if size == 0 {
				return nil, "unclosed character class; missing ']'"
			}
			i += size - 1
		case c == '{' && inBraces:
			return nil, "nested alternate groups are not allowed"
		case c == ',' && inBraces:
			choices, start = append(choices, glob[start:i]), i+1
		case c == '{' || c == '}':
			if len(globs)*(len(choices)+1) > maxAlternatives {
				return nil, "too many alternatives"
			}
			globs = appendEach(globs, append(choices, glob[start:i]))
			choices, start, inBraces = nil, i+1, c == '{'
		}
	}
	if inBraces {
		return nil, "unclosed alternate group; missing '}' (maybe escape '{' with '[{]'?)"
	}
	return appendEach(globs, []string{glob[start:]}), ""
}

// appendEach returns each head followed by each tail. As in ripgrep, an empty choice among others
// counts for nothing.
func appendEach(heads, tails []string) (joined []string) {
	for _, tail := range tails {
		for _, head := range heads {
			if tail != "" {
				joined = append(joined, head+tail)
			}
		}
	}
	if joined == nil {
		return heads
	}
	return joined
}
