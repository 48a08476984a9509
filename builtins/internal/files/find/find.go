// Package find is the find command.
package find

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// New returns the command.
func New() command.Command { return new(find) }

// test is an expression, or a part of one, ready to be applied to a file.
type test func(e *walk.Entry) bool

type find struct {
	p      *command.Proc
	walker walk.Walker

	// Options for the whole run.
	minDepth, maxDepth           int
	contentsFirst, oneFileSystem bool
	ignoreVanished               bool
	listOfRoots                  string

	// The state of the parser, and the options for what follows them.
	args              []string
	previous          string // the name of the latest primary
	nesting           int
	regexOptions      regex.Options
	now, endOfToday   time.Time
	acts, prunes      bool
	deletes, depthSet bool

	outputs []output
	batches []*batch
	zone    *time.Location // nil until a time is printed
	root    string
	quit    bool
}

func (c *find) Declare(d *command.Decl) {
	d.Raw()
	d.Usage("[-H | -L | -P] [PATH]... [EXPRESSION]", "Apply EXPRESSION to each file at or below each PATH. The defaults are . and -print.")
	d.Note("Operators: ( )  ! -not  -a -and  -o -or  ,")
	d.Note("Options: -maxdepth N  -mindepth N  -depth  -xdev -mount  -follow  -daystart  -regextype TYPE\n" +
		"  -files0-from FILE  -[no]ignore_readdir_race  -noleaf  -[no]warn")
	d.Note("Tests, where N may be +N for more or -N for less:\n" +
		"  -[i]name -[i]path -[i]wholename -[i]lname PATTERN  -[i]regex PATTERN  -[x]type [bcdflps],...\n" +
		"  -size N[cwbkMG]  -empty  -perm [-/]MODE  -readable -writable -executable  -true -false\n" +
		"  -[acm]time -[acm]min -used N  -[ac]newer -newer[acm][acm] FILE  -newer[acm]t DATE\n" +
		"  -links -inum -uid -gid N  -samefile FILE  -user -group NAME  -nouser -nogroup  -fstype TYPE")
	d.Note("Actions: -print -print0 -ls  -printf FORMAT  -fprint -fprint0 -fls FILE  -fprintf FILE FORMAT\n" +
		"  -exec[dir] COMMAND ;  -exec[dir] COMMAND {} +  -ok[dir] COMMAND ;  -delete  -prune  -quit")
	d.Note("Times of birth, security contexts and -D are not supported. -warn adds no warnings.")
}

func (c *find) Run(p *command.Proc) error {
	c.p, c.args, c.walker.Kernel = p, p.Args, p.Kernel
	c.maxDepth, c.regexOptions.Syntax, c.now = math.MaxInt, regex.Emacs, time.Now()
	c.endOfToday = c.now
	roots, err := c.parseStart()
	if err != nil {
		return err
	}
	expression, err := c.parse()
	if err != nil {
		return err
	}
	if c.listOfRoots != "" {
		if roots, err = c.readRoots(roots); err != nil {
			return err
		}
	} else if len(roots) == 0 {
		roots = []string{"."}
	}
	for i := 0; i < len(roots) && !c.quit; i++ {
		c.search(roots[i], expression)
	}
	for _, b := range c.batches {
		b.flush()
	}
	c.flushOutputs()
	return nil
}

// parseStart reads what stands before the expression.
func (c *find) parseStart() (roots []string, err error) {
	for options := true; options && len(c.args) > 0; {
		switch arg := c.args[0]; {
		case arg == "-P":
			c.walker.Follow = walk.FollowNone
		case arg == "-H":
			c.walker.Follow = walk.FollowRoot
		case arg == "-L":
			c.walker.Follow = walk.FollowAll
		case arg == "-D":
			return nil, command.Unsupported("option -D", "leave it out")
		case arg == "--":
			options = false
		case !strings.HasPrefix(arg, "-O"): // a level of optimization changes no result
			return c.takeRoots(), nil
		}
		c.args = c.args[1:]
	}
	return c.takeRoots(), nil
}

func (c *find) takeRoots() (roots []string) {
	for len(c.args) > 0 && !looksLikePrimary(c.args[0]) && c.args[0] != "(" && c.args[0] != "!" {
		roots, c.args = append(roots, c.args[0]), c.args[1:]
	}
	return roots
}

func looksLikePrimary(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

func (c *find) readRoots(operands []string) (roots []string, err error) {
	if len(operands) > 0 {
		c.p.Warn("extra operand " + command.QuoteValue(operands[0]))
		return nil, errors.New("file operands cannot be combined with -files0-from")
	}
	in, err := c.p.OpenInput(c.listOfRoots)
	if err != nil {
		return nil, fmt.Errorf("cannot open %s for reading: %w", command.QuoteValue(c.listOfRoots), err)
	}
	for name, ok := in.BareLine(0); ok; name, ok = in.BareLine(0) {
		roots = append(roots, string(name))
	}
	return roots, in.Err()
}

func (c *find) search(root string, expression test) {
	c.root = root
	var device uint64
	for e := range c.walker.Walk(root) {
		switch {
		case e.Event == walk.Loop:
			c.p.Errorf("File system loop detected; %s is part of the same file system loop as %s.",
				command.QuoteValue(e.Path()), command.QuoteValue(e.Ancestor))
			continue
		case e.Err != nil:
			if c.fail(e, e.Err); e.Event == walk.Failed {
				continue
			}
		}
		due := e.Event == walk.Visit
		if e.Type == abi.ModeDir {
			if due && (e.Depth >= c.maxDepth || c.oneFileSystem && c.leavesDevice(e, &device)) {
				e.Skip()
			} else if c.contentsFirst {
				due = !due
			}
		}
		if due && e.Depth >= c.minDepth {
			if expression(e); c.quit {
				return
			}
		}
	}
}

// leavesDevice reports whether e is on another device than the root, whose own it notes.
func (c *find) leavesDevice(e *walk.Entry, device *uint64) bool {
	stat := c.stat(e)
	if stat != nil && e.Depth == 0 {
		*device = stat.Dev
	}
	return stat == nil || stat.Dev != *device
}

func (c *find) fail(e *walk.Entry, err error) {
	if !c.ignoreVanished || err != abi.ENOENT || e.Depth == 0 {
		c.p.Errorf("%s: %v", command.QuoteValue(e.Path()), err)
	}
}

// stat returns nil, with a message, if e cannot be examined.
func (c *find) stat(e *walk.Entry) *abi.Stat {
	stat, err := e.Stat()
	if err != nil {
		c.fail(e, err)
	}
	return stat
}
