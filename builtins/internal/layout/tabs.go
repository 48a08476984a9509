package layout

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const tabsNote = "LIST is one number, for a stop at each multiple of it, or the stops in order, with commas between. " +
	"The last may be /N, for further stops at multiples of N, or +N, for one every N columns more. " +
	"As in GNU's tools, each byte of a character takes a column."

// tabStops are the stops of expand and unexpand.
type tabStops struct {
	listed          []int
	multiple, every int // from /N and +N
}

func (t *tabStops) add(list string) error {
	for item := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' }) {
		digits := strings.TrimLeft(item, "/+")
		if rest := strings.TrimLeft(digits, "0123456789"); rest != "" {
			shown := command.QuoteValue(list[strings.Index(list, item)+len(item)-len(rest):])
			if rest[0] == '/' || rest[0] == '+' {
				return errors.New("'" + rest[:1] + "' specifier not at start of number: " + shown)
			}
			return errors.New("tab size contains invalid character(s): " + shown)
		}
		n, err := strconv.ParseInt("0"+digits, 10, 48)
		if err != nil {
			return errors.New("tab stop is too large " + command.QuoteValue(digits))
		}
		if err := t.addStop(item[:len(item)-len(digits)], int(n)); err != nil {
			return err
		}
	}
	return nil
}

func (t *tabStops) addStop(marks string, n int) error {
	mark, repeat := marks[max(len(marks)-1, 0):], &t.every
	if mark == "/" || mark == "" && t.multiple > 0 {
		mark, repeat = "/", &t.multiple
	}
	switch {
	case *repeat > 0:
		return errors.New("'" + cmp.Or(mark, "+") + "' specifier only allowed with the last value")
	case mark != "":
		*repeat = n
	case n == 0:
		return errors.New("tab size cannot be 0")
	case len(t.listed) > 0 && n <= t.listed[len(t.listed)-1]:
		return errors.New("tab sizes must be ascending")
	default:
		t.listed = append(t.listed, n)
	}
	if t.multiple > 0 && t.every > 0 {
		return errors.New("'/' specifier is mutually exclusive with '+'")
	}
	return nil
}

// next returns the first stop after column, if there is one.
func (t *tabStops) next(column int) (int, bool) {
	origin, step := 0, t.multiple
	switch i, _ := slices.BinarySearch(t.listed, column+1); {
	case len(t.listed) == 0:
		step = cmp.Or(t.multiple, t.every, tabWidth)
	case len(t.listed) == 1 && t.multiple == 0 && t.every == 0:
		step = t.listed[0]
	case i < len(t.listed):
		return t.listed[i], true
	case t.every > 0:
		origin, step = t.listed[i-1], t.every
	case t.multiple == 0:
		return column + 1, false
	}
	return column + step - (column-origin)%step, true
}

// spellOutStops turns arguments such as "-4" and "-4,8" into option with that value.
func spellOutStops(args []string, option string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args) && args[i] != "--"; i++ {
		if arg := args[i]; len(arg) > 1 && arg[0] == '-' && ascii.IsDigit(arg[1]) {
			args[i] = option + arg[1:]
		}
	}
	return args
}
