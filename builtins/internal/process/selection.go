package process

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/account"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
)

// criterion is a way in which ps and pgrep select processes.
type criterion func(*abi.ProcessInfo) bool

// criteria gathers those that the options ask for.
type criteria []criterion

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' || r == '\n' })
}

// byNumber is the option for a list of the numbers that of gives.
func (cs *criteria) byNumber(of func(*abi.ProcessInfo) abi.PID) func(string) error {
	return func(list string) error {
		var wanted []abi.PID
		for _, item := range splitList(list) {
			n, err := strconv.ParseUint(item, 10, 31)
			if err != nil {
				return errors.New("not a number: " + item)
			}
			wanted = append(wanted, abi.PID(n))
		}
		*cs = append(*cs, func(info *abi.ProcessInfo) bool { return slices.Contains(wanted, of(info)) })
		return nil
	}
}

// byOwner is the option for a list of users or groups.
func (cs *criteria) byOwner(list string) error {
	own := false
	for _, name := range splitList(list) {
		id, known := account.ID(name)
		if !known {
			return errors.New("invalid user name: " + name)
		}
		own = own || id == abi.UserID
	}
	*cs = append(*cs, func(*abi.ProcessInfo) bool { return own })
	return nil
}

func pidOf(info *abi.ProcessInfo) abi.PID    { return info.PID }
func parentOf(info *abi.ProcessInfo) abi.PID { return info.Parent }
func groupOf(info *abi.ProcessInfo) abi.PID  { return info.Group }

// nameOf returns the name of a process, cut short as Linux keeps it.
func nameOf(info *abi.ProcessInfo) string {
	if len(info.Args) == 0 {
		return ""
	}
	name := pathname.Base(info.Args[0])
	return name[:min(len(name), 15)]
}

func commandOf(info *abi.ProcessInfo) string {
	return strings.ReplaceAll(strings.Join(info.Args, " "), "\n", " ")
}
