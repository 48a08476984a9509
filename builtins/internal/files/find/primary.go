package find

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// primary reads an option, a test or an action, with its arguments.
func (c *find) primary(name string) (test, error) {
	if known, err := c.switchOn(name); known {
		return always, err
	}
	if t := c.bare(name); t != nil {
		return t, nil
	}
	switch name {
	case "-exec", "-execdir", "-ok", "-okdir":
		return c.exec(name)
	case "-context":
		return nil, errors.New("invalid predicate -context: SELinux is not enabled.")
	}
	build := c.builder(name)
	if build == nil {
		return nil, command.UnknownOption("unknown predicate `" + name + "'")
	}
	if len(c.args) == 0 {
		return nil, missingArgument(name)
	}
	return build(name, c.take())
}

func missingArgument(name string) error { return errors.New("missing argument to `" + name + "'") }

func invalidArgument(name, arg string) error {
	return errors.New("invalid argument `" + arg + "' to `" + name + "'")
}

// switchOn applies an option that takes no argument.
func (c *find) switchOn(name string) (known bool, err error) {
	switch name {
	case "-depth", "-d":
		c.contentsFirst, c.depthSet = true, true
	case "-xdev", "-mount":
		c.oneFileSystem = true
	case "-follow":
		c.walker.Follow = walk.FollowAll
	case "-ignore_readdir_race", "-noignore_readdir_race":
		c.ignoreVanished = name == "-ignore_readdir_race"
	case "-daystart":
		var now time.Time
		now, err = dates.Now(c.p)
		c.endOfToday = time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location())
	case "-help", "--help":
		c.p.Out.WriteString(command.Spec{Name: c.p.Name, New: New}.Help())
		err = command.Exit(0)
	case "-version", "--version":
		c.p.PrintVersion()
		err = command.Exit(0)
	case "-noleaf", "-warn", "-nowarn":
	default:
		return false, nil
	}
	return true, err
}

// bare returns the test or action of that name that takes no argument, if there is one.
func (c *find) bare(name string) test {
	switch name {
	case "-true":
		return always
	case "-false", "-nouser", "-nogroup":
		return never
	case "-empty":
		return c.isEmpty
	case "-readable":
		return c.allows(abi.AccessRead)
	case "-writable":
		return c.allows(abi.AccessWrite)
	case "-executable":
		return c.allows(abi.AccessExecute)
	case "-prune":
		c.prunes = true
		return c.prune
	case "-quit":
		return c.stop
	case "-delete":
		c.acts, c.deletes, c.contentsFirst = true, true, true
		return c.delete
	case "-print", "-print0", "-ls":
		return c.printer(name[1:], c.p.Out)
	}
	return nil
}

// builder returns the function that makes the primary of that name from its argument.
func (c *find) builder(name string) func(name, arg string) (test, error) {
	switch name {
	case "-maxdepth", "-mindepth":
		return c.setDepth
	case "-regextype":
		return c.setSyntax
	case "-files0-from":
		return func(_, arg string) (test, error) {
			c.listOfRoots = arg
			return always, nil
		}
	case "-name", "-iname", "-path", "-ipath", "-wholename", "-iwholename", "-lname", "-ilname":
		return c.wildcard
	case "-regex", "-iregex":
		return c.regex
	case "-type", "-xtype":
		return c.fileType
	case "-size":
		return c.size
	case "-perm":
		return c.permissions
	case "-links", "-inum", "-uid", "-gid":
		return c.number
	case "-user", "-group":
		return owner
	case "-samefile":
		return c.sameFile
	case "-fstype":
		return c.fileSystem
	case "-atime", "-ctime", "-mtime", "-amin", "-cmin", "-mmin", "-used":
		return c.age
	case "-newer", "-anewer", "-cnewer":
		return c.newer
	case "-printf":
		return func(_, format string) (test, error) { return c.printf(c.p.Out, format) }
	case "-fprint", "-fprint0", "-fls", "-fprintf":
		return c.printToFile
	}
	if len(name) == len("-newerXY") && strings.HasPrefix(name, "-newer") {
		return c.newer
	}
	return nil
}

func (c *find) setDepth(name, arg string) (test, error) {
	depth, err := strconv.ParseUint(arg, 10, 31)
	if err != nil {
		return nil, errors.New("Expected a positive decimal integer argument to " + name + ", but got " + command.QuoteValue(arg))
	}
	if name == "-maxdepth" {
		c.maxDepth = int(depth)
	} else {
		c.minDepth = int(depth)
	}
	return always, nil
}

var syntaxes = [...]struct {
	name   string
	syntax regex.Syntax
}{
	{"findutils-default", regex.Emacs}, {"ed", regex.Basic}, {"emacs", regex.Emacs}, {"gnu-awk", regex.Awk},
	{"grep", regex.GrepBasic}, {"posix-awk", regex.Awk}, {"awk", regex.Awk}, {"posix-basic", regex.Basic},
	{"posix-egrep", regex.GrepExtended}, {"egrep", regex.GrepExtended}, {"posix-extended", regex.Extended},
	{"posix-minimal-basic", regex.Basic}, {"sed", regex.Basic},
}

func (c *find) setSyntax(_, arg string) (test, error) {
	var names []string
	for _, s := range &syntaxes {
		if s.name == arg {
			c.regexOptions = regex.Options{Syntax: s.syntax, DotAll: arg == "findutils-default"}
			return always, nil
		}
		names = append(names, command.QuoteValue(s.name))
	}
	return nil, errors.New("Unknown regular expression type " + command.QuoteValue(arg) + "; valid types are " + strings.Join(names, ", ") + ".")
}
