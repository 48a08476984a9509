package policy

import (
	"fmt"
	"strings"
)

// flagList is a rule's accepted flags. Only what it spells out passes: abbreviations do not, and a
// cluster does only if each of its letters is listed.
type flagList []string

func validateFlag(flag string) error {
	if name, _ := splitFlag(flag); len(name) < 2 || name[0] != '-' {
		return fmt.Errorf(`flag %q: write it as "-v", "--verbose" or "--message TEXT"`, flag)
	}
	return nil
}

func splitFlag(flag string) (name string, takesValue bool) {
	if i := strings.IndexAny(flag, " ="); i >= 0 {
		return flag[:i], true
	}
	return flag, false
}

func (l flagList) find(name string) (listed, takesValue bool) {
	for _, flag := range l {
		if candidate, takesValue := splitFlag(flag); candidate == name {
			return true, takesValue
		}
	}
	return false, false
}

// scan counts the operands in args, or says why one of the flags is not accepted.
func (l flagList) scan(args []string) (operands int, objection string) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if !isFlag(arg) {
			operands++
			continue
		}
		accepted, wantsValue := l.accepts(arg)
		switch {
		case !accepted && len(l) == 0:
			return 0, fmt.Sprintf("%q is a flag, and none is allowed", arg)
		case !accepted:
			return 0, fmt.Sprintf("%q is not among the allowed flags: %s", arg, strings.Join(l, ", "))
		case arg == "--":
			return operands + len(args) - i - 1, ""
		case wantsValue && i+1 < len(args):
			// Were the value optional for the program, it would read this one as a flag.
			if i++; isFlag(args[i]) {
				return 0, fmt.Sprintf("the value of %s looks like a flag: attach it to the flag", arg)
			}
		}
	}
	return operands, ""
}

func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// accepts reports whether arg is listed, and whether it leaves its value to the next argument.
func (l flagList) accepts(arg string) (accepted, wantsValue bool) {
	name, _, attached := strings.Cut(arg, "=")
	if listed, takesValue := l.find(name); listed {
		return takesValue || !attached, takesValue && !attached
	}
	if arg[1] == '-' || l.hasWordWithOneDash() {
		return false, false
	}
	for i := 1; i < len(arg); i++ {
		if listed, takesValue := l.find("-" + arg[i:i+1]); !listed || takesValue {
			return listed, i == len(arg)-1
		}
	}
	return true, false
}

// hasWordWithOneDash reports whether the program spells flags as Go's do. It then has no clusters,
// and "-exec" must not pass as "-e xec".
func (l flagList) hasWordWithOneDash() bool {
	for _, flag := range l {
		if name, _ := splitFlag(flag); len(name) > 2 && name[1] != '-' {
			return true
		}
	}
	return false
}
