package find

import (
	"errors"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/printf"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// The directives of -printf, by what they need.
const (
	nameDirectives = "dfFgGhHlpPuUyY"
	statDirectives = "abcDikmMnsSt"
	timeDirectives = "ABCT" // a letter of strftime follows
)

// segment is some text of a format and the directive after it, if there is one.
type segment struct {
	text       string
	spec       printf.Spec
	timeLetter string
}

func (c *find) printf(out *command.Writer, format string) (test, error) {
	c.acts = true
	segments, err := c.parseFormat(format)
	return func(e *walk.Entry) bool {
		for i := range segments {
			s := &segments[i]
			if out.WriteString(s.text); s.spec.Verb != 0 {
				c.printDirective(out, s, e)
			}
		}
		return true
	}, err
}

func (c *find) parseFormat(format string) (segments []segment, err error) {
	var text []byte
	for format != "" && !strings.HasPrefix(format, `\c`) {
		switch {
		case format[0] == '\\':
			text, format = c.unescape(text, format)
		case format[0] != '%':
			text, format = append(text, format[0]), format[1:]
		case strings.HasPrefix(format, "%%"):
			text, format = append(text, '%'), format[2:]
		default:
			s, size, err := c.parseDirective(format)
			if err != nil {
				return nil, err
			}
			if s.spec.Verb == 0 {
				text = append(text, format[:size]...)
			} else {
				s.text, text = string(text), nil
				segments = append(segments, s)
			}
			format = format[size:]
		}
	}
	return append(segments, segment{text: string(text)}), nil
}

func (c *find) unescape(text []byte, format string) (_ []byte, rest string) {
	rest = format[1:]
	if digits := min(len(rest)-len(strings.TrimLeft(rest, "01234567")), 3); digits > 0 {
		n, _ := strconv.ParseUint(rest[:digits], 8, 16)
		return append(text, byte(n)), rest[digits:]
	}
	if rest == "" {
		c.p.Warn("warning: escape `\\' followed by nothing at all")
		return append(text, '\\'), ""
	}
	if i := strings.IndexByte(`abfnrtv\`, rest[0]); i >= 0 {
		return append(text, "\a\b\f\n\r\t\v\\"[i]), rest[1:]
	}
	c.p.Warn("warning: unrecognized escape `" + format[:2] + "'")
	return append(text, format[:2]...), rest[1:]
}

// parseDirective leaves the verb zero for a directive that is to be printed as it stands.
func (c *find) parseDirective(format string) (s segment, size int, err error) {
	rest := strings.TrimLeft(strings.TrimLeft(format[1:], "-+ #"), "0123456789.")
	if rest == "" {
		return s, 0, errors.New("error: " + format + " at end of format string")
	}
	size = len(format) - len(rest) + 1
	switch verb := rest[:1]; {
	case strings.ContainsAny(verb, "{[("):
		return s, 0, errors.New("error: the format directive `%" + verb + "' is reserved for future use")
	case verb == "B" || verb == "Z":
		return s, 0, command.Unsupported("the directive %"+verb, "files have no time of birth or security context; %C is the time of the last change")
	case strings.ContainsAny(verb, timeDirectives) && len(rest) == 1:
		c.p.Warn("warning: format directive `%" + verb + "' should be followed by another character")
		return s, size, nil
	case !strings.ContainsAny(verb, nameDirectives+statDirectives+timeDirectives):
		c.p.Warn("warning: unrecognized format directive `%" + verb + "'")
		return s, size, nil
	}
	s.spec, _ = printf.ParseSpec(format[1:size-1] + "s")
	if s.spec.Verb = rest[0]; strings.IndexByte(timeDirectives, rest[0]) >= 0 {
		s.timeLetter = rest[1:2]
		size++
	}
	return s, size, nil
}

func (c *find) printDirective(out *command.Writer, s *segment, e *walk.Entry) {
	spec, verb := s.spec, s.spec.Verb
	var text string
	var stat *abi.Stat
	if strings.IndexByte(nameDirectives, verb) >= 0 {
		text = c.describeName(verb, e)
	} else if stat = c.stat(e); stat == nil {
		return
	} else {
		text = c.describeStat(s, stat)
	}
	switch b := out.Reserve(len(text) + spec.Width + 32); verb {
	case 'd':
		out.Commit(spec.AppendInt(b, int64(e.Depth)))
	case 'm':
		spec.Verb = 'o'
		out.Commit(spec.AppendUint(b, uint64(stat.Mode.Perm())))
	case 'S':
		sparseness := 1.0
		if stat.Size > 0 {
			sparseness = float64(stat.Blocks*512) / float64(stat.Size)
		}
		spec.Verb = 'g'
		out.Commit(spec.AppendFloat(b, sparseness))
	default:
		out.Commit(spec.AppendString(b, text))
	}
}

func (c *find) describeName(verb byte, e *walk.Entry) string {
	switch verb {
	case 'p':
		return e.Path()
	case 'f':
		return lastPart(e.Name)
	case 'h':
		path := strings.TrimRight(e.Path(), "/")
		if i := strings.LastIndexByte(path, '/'); i >= 0 || path == "" {
			return path[:max(i, 0)]
		}
		return "."
	case 'H':
		return c.root
	case 'P':
		return strings.TrimPrefix(e.Path()[len(c.root):], "/")
	case 'l':
		return c.target(e)
	case 'u', 'g':
		return abi.UserName
	case 'U', 'G':
		return strconv.Itoa(abi.UserID)
	case 'F':
		return c.fileSystemOf(e)
	case 'y':
		return string(rune(typeLetter(e.Type)))
	case 'Y':
		return c.targetType(e)
	}
	return ""
}

func (c *find) targetType(e *walk.Entry) string {
	if e.Type != abi.ModeSymlink {
		return string(rune(typeLetter(e.Type)))
	}
	switch stat, err := c.p.Stat(e.Path()); err {
	case nil:
		return string(rune(typeLetter(stat.Mode)))
	case abi.ENOENT, abi.ENOTDIR:
		return "N"
	case abi.ELOOP:
		return "L"
	}
	return "?"
}

func (c *find) describeStat(s *segment, stat *abi.Stat) string {
	switch verb := s.spec.Verb; verb {
	case 's':
		return strconv.FormatInt(stat.Size, 10)
	case 'b':
		return strconv.FormatInt(stat.Blocks, 10)
	case 'k':
		return strconv.FormatInt((stat.Blocks+1)/2, 10)
	case 'D':
		return strconv.FormatUint(stat.Dev, 10)
	case 'i':
		return strconv.FormatUint(stat.Ino, 10)
	case 'n':
		return strconv.FormatUint(uint64(stat.Nlink), 10)
	case 'M':
		return filemode.String(stat.Mode)
	case 'a', 'c', 't':
		return timefmt.Format("%a %b %e %T.%N0 %Y", c.local(timeOf(stat, verb)))
	case 'A', 'C', 'T':
		return timefmt.Format(timeFormat(s.timeLetter), c.local(timeOf(stat, verb|0x20)))
	}
	return ""
}

// timeFormat returns the format for a letter of %T. Seconds come with ten decimals.
func timeFormat(letter string) string {
	switch letter {
	case "@":
		return "%s.%N0"
	case "+":
		return "%F+%T.%N0"
	case "S", "T", "X":
		return "%" + letter + ".%N0"
	}
	return "%" + letter
}
