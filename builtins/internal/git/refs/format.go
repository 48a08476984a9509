package refs

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// atom is what stands in %(...).
type atom struct {
	name, option string
	// peeled asks about the object that a tag names.
	peeled bool
}

// knownAtoms has a space on either side of each name.
const knownAtoms = " refname objecttype objectsize objectname tree parent numparent object type tag author authorname" +
	" authoremail authordate committer committername committeremail committerdate tagger taggername taggeremail" +
	" taggerdate creator creatordate subject body trailers contents raw upstream push symref HEAD color" +
	" worktreepath align end if then else "

func parseAtom(text string) (a atom) {
	rest, peeled := strings.CutPrefix(text, "*")
	a.peeled = peeled
	switch a.name, a.option, _ = strings.Cut(rest, ":"); {
	case a.name == "deltabase" || a.name == "flag" || rest == "objectsize:disk":
		repo.DieUnsupported("%("+text+")", repo.UseHostGit)
	case !strings.Contains(knownAtoms, " "+a.name+" "):
		repo.Dief("unknown field name: %s", text)
	}
	return a
}

func (a atom) dieOfOption() { repo.Dief("unrecognized %%(%s) argument: %s", a.name, a.option) }

// part is some text and the atom after it, which the last part lacks.
type part struct {
	text string
	atom
}

func parseFormat(format string) (parts []part) {
	var text []byte
	for format != "" {
		code, err := strconv.ParseUint(format[1:min(len(format), 3)], 16, 8)
		switch {
		case strings.HasPrefix(format, "%("):
			inside, rest, closed := strings.Cut(format[2:], ")")
			if !closed {
				repo.Dief("malformed format string %s", format)
			}
			parts, text, format = append(parts, part{string(text), parseAtom(inside)}), nil, rest
		case strings.HasPrefix(format, "%%"):
			text, format = append(text, '%'), format[2:]
		case format[0] == '%' && len(format) >= 3 && err == nil:
			text, format = append(text, byte(code)), format[3:]
		default:
			text, format = append(text, format[0]), format[1:]
		}
	}
	return append(parts, part{text: string(text)})
}

// block is an open %(align) or %(if).
type block struct {
	atom
	// start, then and otherwise are offsets in the output. The last two are -1 until they are met.
	start, then, otherwise int
}

func (f *fields) expand(b []byte, ref repo.Ref, parts []part) []byte {
	var open []block
	for _, p := range parts {
		b = append(b, p.text...)
		switch top := len(open) - 1; {
		case p.name == "align" || p.name == "if":
			open = append(open, block{p.atom, len(b), -1, -1})
		case p.name == "end" && top < 0:
			repo.Dief("format: %%(end) atom used without corresponding atom")
		case p.name == "end":
			b, open = open[top].close(b), open[:top]
		case (p.name == "then" || p.name == "else") && (top < 0 || open[top].name != "if"):
			repo.Dief("format: %%(%s) atom used without a %%(if) atom", p.name)
		case p.name == "then":
			open[top].then = len(b)
		case p.name == "else":
			open[top].otherwise = len(b)
		case p.name != "":
			b = append(b, f.value(ref, p.atom).text...)
		}
	}
	if len(open) > 0 {
		repo.Dief("format: %%(end) atom missing")
	}
	return b
}

func (k block) close(b []byte) []byte {
	if k.name == "align" {
		return k.align(b[:k.start], string(b[k.start:]))
	}
	if k.then < 0 || k.otherwise >= 0 && k.otherwise < k.then {
		repo.Dief("format: %%(if) atom used without a %%(then) atom")
	}
	if k.otherwise < 0 {
		k.otherwise = len(b)
	}
	condition := string(b[k.start:k.then])
	holds := strings.Trim(condition, message.Space) != ""
	if test, operand, _ := strings.Cut(k.option, "="); test == "equals" || test == "notequals" {
		holds = (condition == operand) == (test == "equals")
	} else if test != "" {
		k.dieOfOption()
	}
	if holds {
		return append(b[:k.start], b[k.then:k.otherwise]...)
	}
	return append(b[:k.start], b[k.otherwise:]...)
}

func (k block) align(b []byte, text string) []byte {
	columns, halves := -1, 0
	for option := range strings.SplitSeq(k.option, ",") {
		switch option = strings.TrimPrefix(strings.TrimPrefix(option, "width="), "position="); option {
		case "left":
		case "middle":
			halves = 1
		case "right":
			halves = 2
		default:
			n, err := strconv.ParseUint(option, 10, 16)
			if columns = int(n); err != nil {
				k.dieOfOption()
			}
		}
	}
	if columns < 0 {
		repo.Dief("positive width expected with the %%(align) atom")
	}
	spare := max(columns-width.String(text), 0)
	return message.AppendSpaces(append(message.AppendSpaces(b, spare*halves/2), text...), spare-spare*halves/2)
}
