package rg

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// palette holds the terminal's sequences for each part of the output. They are empty without colour.
type palette struct{ path, line, column, match, reset string }

// style is how a part is shown. Its colours are as --colors spells them.
type style struct {
	foreground, background   string
	bold, underline, intense bool
}

const resetColor = "\x1b[0m"

func newPalette(specs []string) (palette, error) {
	parts := []string{"path", "line", "column", "match"}
	styles := []style{{foreground: "magenta"}, {foreground: "green"}, {}, {foreground: "red", bold: true}}
	for _, spec := range specs {
		part, change, _ := strings.Cut(strings.ToLower(spec), ":")
		if i := slices.Index(parts, part); i < 0 || !styles[i].change(change) {
			return palette{}, errors.New("invalid color spec '" + spec + "': the form is (path|line|column|match):(fg|bg|style):VALUE")
		}
	}
	p := palette{path: styles[0].sequence(), line: styles[1].sequence(), column: styles[2].sequence(), reset: resetColor}
	if styles[3] != (style{}) {
		p.match = styles[3].sequence()
	}
	return p, nil
}

func (s *style) change(change string) bool {
	attribute, value, _ := strings.Cut(change, ":")
	name, off := strings.CutPrefix(value, "no")
	switch {
	case attribute == "none":
		*s = style{}
	case attribute == "fg" && colorCode(value, false) != "":
		s.foreground = value
	case attribute == "bg" && colorCode(value, false) != "":
		s.background = value
	case attribute == "style" && name == "bold":
		s.bold = !off
	case attribute == "style" && name == "underline":
		s.underline = !off
	case attribute == "style" && name == "intense":
		s.intense = !off
	default:
		return false
	}
	return true
}

func (s *style) sequence() string {
	text := resetColor
	if s.bold {
		text += "\x1b[1m"
	}
	if s.underline {
		text += "\x1b[4m"
	}
	if s.foreground != "" {
		text += "\x1b[3" + colorCode(s.foreground, s.intense) + "m"
	}
	if s.background != "" {
		text += "\x1b[4" + colorCode(s.background, s.intense) + "m"
	}
	return text
}

// colorCode returns the end of the parameter for a name, a number or R,G,B; or "" for anything else.
func colorCode(color string, intense bool) string {
	if i := slices.Index([]string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}, color); i >= 0 {
		if intense {
			return "8;5;" + strconv.Itoa(8+i)
		}
		return strconv.Itoa(i)
	}
	code, numbers := "8;5", strings.Split(color, ",")
	if len(numbers) == 3 {
		code = "8;2"
	}
	for _, number := range numbers {
		n, err := strconv.ParseUint(number, 0, 8)
		if err != nil || len(numbers) != 1 && len(numbers) != 3 {
			return ""
		}
		code += ";" + strconv.Itoa(int(n))
	}
	return code
}
