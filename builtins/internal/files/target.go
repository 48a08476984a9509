package files

import (
	"errors"
	"fmt"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// target tells the sources of cp, mv, ln and install from their destination.
type target struct {
	dir            string
	hasDir, isFile bool
	file           string
}

func (t *target) declare(d *command.Decl) {
	d.Flag("-t, --target-directory=DIR", "put every operand in DIR").Func(func(value string) error {
		if t.hasDir {
			return errors.New("multiple target directories specified")
		}
		t.dir, t.hasDir = value, true
		return nil
	})
	d.Flag("-T, --no-target-directory", "take the last operand as the new name, even if it is a directory").On(&t.isFile)
}

// split finds the destination among the operands, and returns the sources. checkDir says why a
// path will not do as a directory.
func (t *target) split(operands []string, checkDir func(path string) error) (sources []string, err error) {
	last := len(operands) - 1
	switch {
	case last < 0:
		return nil, command.Usagef("missing file operand")
	case t.hasDir && t.isFile:
		return nil, errors.New("cannot combine --target-directory (-t) and --no-target-directory (-T)")
	case t.hasDir:
		if err := checkDir(t.dir); err != nil {
			return nil, fmt.Errorf("target directory %s: %w", quote(t.dir), err)
		}
		return operands, nil
	case last == 0:
		return nil, command.Usagef("missing destination file operand after %s", quote(operands[0]))
	case t.isFile && last > 1:
		return nil, command.Usagef("extra operand %s", quote(operands[2]))
	case t.isFile:
	default:
		if err := checkDir(operands[last]); err == nil {
			t.dir, t.hasDir = operands[last], true
		} else if last > 1 {
			return nil, fmt.Errorf("target %s: %w", quote(operands[last]), err)
		}
	}
	t.file = operands[last]
	return operands[:last], nil
}

// destination returns where source goes.
func (t *target) destination(source string) string {
	if !t.hasDir {
		return t.file
	}
	name := pathname.Base(source)
	if name == ".." {
		name = "."
	}
	return pathname.Join(t.dir, name)
}
