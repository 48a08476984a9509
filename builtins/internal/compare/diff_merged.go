package compare

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// kind is which files a line, or a group of lines, is in.
type kind uint8

const (
	kindOld kind = iota
	kindNew
	kindUnchanged
	kindChanged // a group of old lines and new ones
)

// mergeFormats are the formats of -D and its relatives, by kind. Nil stands for the default.
type mergeFormats struct {
	lines  [kindChanged]*string
	groups [kindChanged + 1]*string
}

func (f *mergeFormats) declare(d *command.Decl, choose func(string) error) {
	format := func(spelling, help string, targets []*string) {
		d.Flag(spelling, help).Func(func(value string) error {
			for i := range targets {
				targets[i] = &value
			}
			return choose(value)
		})
	}
	d.Flag("-D, --ifdef=NAME", "print one file, with the differences under #ifdef NAME").Func(choose).Func(f.setIfdef)
	format("--old-group-format=GROUP", "print one file, with deleted lines as GROUP", f.groups[kindOld:kindNew])
	format("--new-group-format=GROUP", "the same for inserted lines", f.groups[kindNew:kindUnchanged])
	format("--unchanged-group-format=GROUP", "the same for common lines", f.groups[kindUnchanged:kindChanged])
	format("--changed-group-format=GROUP", "the same for replaced lines", f.groups[kindChanged:])
	format("--line-format=LINE", "print one file, with each line as LINE", f.lines[:])
	format("--old-line-format=LINE", "the same for deleted lines", f.lines[kindOld:kindNew])
	format("--new-line-format=LINE", "the same for inserted lines", f.lines[kindNew:kindUnchanged])
	format("--unchanged-line-format=LINE", "the same for common lines", f.lines[kindUnchanged:])
	d.Note("In GROUP, %< %> and %= are the old, new and common lines; %df %dl %dn %de and %dm are the first old " +
		"line's number, the last one's, their count, and the numbers before and after (capitals give the new " +
		"lines'); and %(A=B?THEN:ELSE) chooses. In LINE, %L is the line, %l is the line without its newline, " +
		"and %dn is its number. In both, %% is a percent sign, and %c'C' and %c'\\OOO' are characters.")
}

func (f *mergeFormats) setIfdef(name string) error {
	name = strings.ReplaceAll(name, "%", "%%")
	f.groups = [...]*string{
		new("#ifndef " + name + "\n%<#endif /* ! " + name + " */\n"),
		new("#ifdef " + name + "\n%>#endif /* " + name + " */\n"),
		new("%="),
		new("#ifndef " + name + "\n%<#else /* " + name + " */\n%>#endif /* " + name + " */\n"),
	}
	return nil
}

func (f *mergeFormats) group(k kind) string {
	switch {
	case f.groups[k] != nil:
		return *f.groups[k]
	case k == kindUnchanged:
		return "%="
	case f.groups[kindChanged] != nil:
		return *f.groups[kindChanged]
	case k == kindOld:
		return "%<"
	case k == kindNew:
		return "%>"
	}
	return f.group(kindOld) + f.group(kindNew)
}

func (p *printer) printMerged(hunks []diff.Hunk) {
	p.eachStretch(hunks, func(h diff.Hunk) {
		k := kindChanged
		switch {
		case h.Edits == nil:
			k = kindUnchanged
		case h.New.Len() == 0:
			k = kindOld
		case h.Old.Len() == 0:
			k = kindNew
		}
		p.formatGroup(p.formats.group(k), h, "", true)
	})
}

// formatGroup follows format, printing only if shown, until one of stops. It returns what comes after.
func (p *printer) formatGroup(format string, h diff.Hunk, stops string, shown bool) string {
	for format != "" && !strings.Contains(stops, format[:1]) {
		if holds, rest, ok := cutCondition(format, h); ok {
			format = p.formatGroup(p.formatGroup(rest, h, ":", shown && holds), h, ")", shown && !holds)
			continue
		}
		if k := whichPrefix(format, "%<", "%>", "%="); k >= 0 {
			if format = format[2:]; shown {
				p.formatLines(kind(k), h)
			}
			continue
		}
		var text string
		text, format = cutPiece(format, func(letter byte) (int, bool) { return groupNumber(letter, h) })
		if shown {
			p.out.WriteString(text)
		}
	}
	return format[min(1, len(format)):]
}

func whichPrefix(text string, prefixes ...string) int {
	for i, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return i
		}
	}
	return -1
}

func groupNumber(letter byte, h diff.Hunk) (int, bool) {
	r := h.Old
	if letter < 'a' {
		r, letter = h.New, letter+'a'-'A'
	}
	i := strings.IndexByte("eflmn", letter)
	return [...]int{0, r.Start, r.Start + 1, r.End, r.End + 1, r.Len()}[i+1], i >= 0
}

// cutCondition reads "%(A=B?".
func cutCondition(format string, h diff.Hunk) (holds bool, rest string, ok bool) {
	if format, ok = strings.CutPrefix(format, "%("); !ok {
		return false, "", false
	}
	value := func(text string) (int, bool) {
		if n, err := strconv.Atoi(text); err == nil || len(text) != 1 {
			return n, err == nil
		}
		return groupNumber(text[0], h)
	}
	test, rest, ok := strings.Cut(format, "?")
	left, right, _ := strings.Cut(test, "=")
	a, okA := value(left)
	b, okB := value(right)
	return a == b, rest, ok && okA && okB
}

func (p *printer) formatLines(k kind, h diff.Hunk) {
	text, r, format := &p.Old, h.Old, "%l\n"
	if k == kindNew {
		text, r = &p.New, h.New
	}
	if p.formats.lines[k] != nil {
		format = *p.formats.lines[k]
	}
	for i := r.Start; i < r.End; i++ {
		for rest := format; rest != ""; {
			var piece string
			switch whichPrefix(rest, "%L", "%l") {
			case 0:
				p.text(text.Line(i), nil)
				rest = rest[2:]
			case 1:
				p.text(chomp(text.Line(i)), nil)
				rest = rest[2:]
			default:
				piece, rest = cutPiece(rest, func(letter byte) (int, bool) { return i + 1, letter == 'n' })
				p.out.WriteString(piece)
			}
		}
	}
}

// cutPiece reads a character or number from the start of format. What it cannot read stands for itself.
func cutPiece(format string, number func(letter byte) (int, bool)) (text, rest string) {
	if format[0] != '%' {
		return format[:1], format[1:]
	}
	if strings.HasPrefix(format, "%%") {
		return "%", format[2:]
	}
	if quoted, ok := strings.CutPrefix(format, "%c'"); ok {
		char, rest, closed := strings.Cut(quoted, "'")
		if code, err := strconv.ParseUint(strings.TrimPrefix(char, `\`), 8, 8); err == nil && char[0] == '\\' {
			char = string([]byte{byte(code)})
		}
		if closed && len(char) == 1 {
			return char, rest
		}
	}
	rest = strings.TrimLeft(format[1:], "-0123456789.")
	if len(rest) >= 2 && strings.ContainsAny(rest[:1], "doxX") {
		if n, ok := number(rest[1]); ok {
			return fmt.Sprintf(format[:len(format)-len(rest)+1], n), rest[2:]
		}
	}
	return "%", format[1:]
}
