package find

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/account"
	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

func baseName(e *walk.Entry) string {
	if e.Depth == 0 {
		return pathname.Base(e.Name)
	}
	return e.Name
}

func (c *find) wildcard(name, pattern string) (test, error) {
	var flags glob.Flags
	subject, folds := strings.CutPrefix(name[1:], "i")
	if folds {
		flags |= glob.CaseFold
	}
	if !c.p.UTF8() {
		flags |= glob.Bytes
	}
	switch subject {
	case "name":
		return func(e *walk.Entry) bool { return glob.Match(pattern, baseName(e), flags) }, nil
	case "lname":
		return func(e *walk.Entry) bool { return e.Type == abi.ModeSymlink && glob.Match(pattern, c.target(e), flags) }, nil
	}
	if strings.HasSuffix(pattern, "/") && !slices.ContainsFunc(c.p.Args[:len(c.p.Args)-len(c.args)-1], func(root string) bool { return glob.Match(pattern, root, flags) }) {
		c.p.Warn("warning: " + name + " " + pattern + " will not match anything because it ends with /.")
	}
	return func(e *walk.Entry) bool { return glob.Match(pattern, e.Path(), flags) }, nil
}

// target returns where e leads, or nothing if it is not a symbolic link.
func (c *find) target(e *walk.Entry) string {
	if e.Type != abi.ModeSymlink {
		return ""
	}
	target, err := c.p.Readlink(e.Path())
	if err != nil {
		c.fail(e, err)
	}
	return target
}

func (c *find) regex(name, pattern string) (test, error) {
	options := c.regexOptions
	options.IgnoreCase, options.Bytes, options.Whole = name == "-iregex", !c.p.UTF8(), true
	re, err := regex.Compile(pattern, options)
	if err != nil {
		return nil, fmt.Errorf("failed to compile regular expression '%s': %w", pattern, err)
	}
	return func(e *walk.Entry) bool { return re.MatchString(e.Path()) }, nil
}

// typeLetter returns the letter by which -type knows a type.
func typeLetter(m abi.Mode) byte {
	if m.IsRegular() {
		return 'f'
	}
	return filemode.TypeLetter(m)
}

func (c *find) fileType(name, list string) (test, error) {
	if err := checkTypes(name, list); err != nil {
		return nil, err
	}
	var wanted [abi.ModeType>>12 + 1]bool
	for i := range wanted {
		wanted[i] = strings.IndexByte(list, typeLetter(abi.Mode(i<<12))) >= 0
	}
	if name == "-type" {
		return func(e *walk.Entry) bool { return wanted[e.Type>>12] }, nil
	}
	return func(e *walk.Entry) bool {
		other := e.Type
		if e.Followed {
			other = abi.ModeSymlink
		} else if e.Type == abi.ModeSymlink {
			if stat, err := c.p.Stat(e.Path()); err == nil {
				other = stat.Mode.Type()
			} else if err != abi.ENOENT && err != abi.ENOTDIR {
				c.fail(e, err)
				return false
			}
		}
		return wanted[other>>12]
	}, nil
}

func checkTypes(name, list string) error {
	if list == "" {
		return errors.New("Arguments to " + name + " should contain at least one letter")
	}
	for i := 0; i < len(list); i += 2 {
		switch letter := list[i : i+1]; {
		case !strings.ContainsAny(letter, "bcdflps"):
			return errors.New("Unknown argument to " + name + ": " + letter)
		case strings.Contains(list[:i], letter):
			return errors.New("Duplicate file type '" + letter + "' in the argument list to " + name + ".")
		case i+1 < len(list) && list[i+1] != ',':
			return errors.New("Must separate multiple arguments to " + name + " using: ','")
		case i+2 == len(list):
			return errors.New("Last file type in list argument to " + name + " is missing, i.e., list is ending on: ','")
		}
	}
	return nil
}

// onStat makes a test that needs the metadata.
func (c *find) onStat(holds func(*abi.Stat) bool) test {
	return func(e *walk.Entry) bool {
		stat := c.stat(e)
		return stat != nil && holds(stat)
	}
}

// cutSign splits an argument such as +5 into the comparison that it asks for and its number.
func cutSign(arg string) (order int, number string) {
	if number, ok := strings.CutPrefix(arg, "+"); ok {
		return 1, number
	}
	if number, ok := strings.CutPrefix(arg, "-"); ok {
		return -1, number
	}
	return 0, arg
}

func (c *find) size(name, arg string) (test, error) {
	if arg == "" {
		return nil, errors.New("invalid null argument to -size")
	}
	order, number := cutSign(arg)
	unit := uint64(512)
	if last := arg[len(arg)-1]; last < '0' || last > '9' {
		i := strings.IndexByte("cwbkMG", last)
		if i < 0 {
			return nil, errors.New("invalid -size type `" + arg[len(arg)-1:] + "'")
		}
		unit, number = [...]uint64{1, 2, 512, 1 << 10, 1 << 20, 1 << 30}[i], number[:len(number)-1]
	}
	n, err := strconv.ParseUint(number, 10, 64)
	if err != nil {
		return nil, errors.New("Invalid argument `" + arg + "' to " + name)
	}
	return c.onStat(func(s *abi.Stat) bool { return cmp.Compare((uint64(s.Size)+unit-1)/unit, n) == order }), nil
}

func (c *find) number(name, arg string) (test, error) {
	order, number := cutSign(arg)
	n, err := strconv.ParseUint(number, 10, 64)
	switch {
	case err != nil:
		return nil, invalidArgument(name, arg)
	case name == "-links":
		return c.onStat(func(s *abi.Stat) bool { return cmp.Compare(uint64(s.Nlink), n) == order }), nil
	case name == "-inum":
		return c.onStat(func(s *abi.Stat) bool { return cmp.Compare(s.Ino, n) == order }), nil
	}
	return constant(cmp.Compare(abi.UserID, n) == order), nil
}

func constant(result bool) test {
	if result {
		return always
	}
	return never
}

func owner(name, arg string) (test, error) {
	switch id, known := account.ID(arg); {
	case known:
		return constant(id == abi.UserID), nil
	case name == "-user":
		return nil, errors.New(command.QuoteValue(arg) + " is not the name of a known user")
	}
	return nil, errors.New(command.QuoteValue(arg) + " is not the name of an existing group")
}

func (c *find) permissions(_, arg string) (test, error) {
	text := arg
	if strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "/") {
		text = arg[1:]
	}
	change, ok := filemode.Parse(text)
	if !ok || len(arg) > 1 && arg[0] == '+' && '0' <= arg[1] && arg[1] <= '7' {
		return nil, errors.New("invalid mode " + command.QuoteValue(arg))
	}
	return c.onStat(func(s *abi.Stat) bool {
		switch want := change.Apply(s.Mode.Type(), 0); arg[0] {
		case '-':
			return s.Mode&want == want
		case '/':
			return s.Mode&want != 0 || want == 0
		default:
			return s.Mode.Perm() == want
		}
	}), nil
}

// statReference examines a file that an argument names.
func (c *find) statReference(path string) (abi.Stat, error) {
	if c.walker.Follow != walk.FollowNone {
		if stat, err := c.p.Stat(path); err == nil {
			return stat, nil
		}
	}
	stat, err := c.p.Lstat(path)
	if err != nil {
		err = fmt.Errorf("%s: %w", command.QuoteValue(path), err)
	}
	return stat, err
}

func (c *find) sameFile(_, path string) (test, error) {
	reference, err := c.statReference(path)
	return c.onStat(reference.SameFile), err
}

func (c *find) fileSystem(_, want string) (test, error) {
	return func(e *walk.Entry) bool { return c.fileSystemOf(e) == want }, nil
}

func (c *find) fileSystemOf(e *walk.Entry) string {
	path := e.Path()
	if e.Type == abi.ModeSymlink {
		path = pathname.Dir(path)
	}
	mount, _ := c.p.StatFS(path)
	return cmp.Or(mount.Type, "unknown")
}

func (c *find) isEmpty(e *walk.Entry) bool {
	if e.Type == abi.ModeDir {
		entries, err := c.p.ReadDir(e.Path(), false)
		if err != nil {
			c.fail(e, err)
		}
		return err == nil && len(entries) == 0
	}
	if e.Type != abi.ModeRegular {
		return false
	}
	stat := c.stat(e)
	return stat != nil && stat.Size == 0
}

func (c *find) allows(want abi.Access) test {
	return func(e *walk.Entry) bool { return c.p.Access(e.Path(), want) == nil }
}
