package files

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// followUnsaid is the choice of links to follow until an option makes one.
const followUnsaid = walk.FollowAll + 1

// cp copies files and trees.
type cp struct {
	copier
	target                target
	parents, stripSlashes bool
}

func (c *cp) Declare(d *command.Decl) {
	c.follow = followUnsaid
	d.Usage("[OPTION]... SOURCE... DESTINATION", "Copy SOURCE to DESTINATION, or into it if it is a directory.")
	d.Flag("-r, -R, --recursive", "copy directories and all that they hold").On(&c.recursive)
	d.Flag("-a, --archive", "-dR --preserve=all").On(&c.recursive).Do(func() {
		c.follow, c.keepMode, c.keepTimes, c.keepLinks = walk.FollowNone, true, true, true
	})
	d.Flag("-p", "keep modes and times").On(&c.keepMode).On(&c.keepTimes)
	d.Flag("--preserve[=LIST]", "keep any of mode, timestamps, links and all").Func(c.setKept("--preserve", true))
	d.Flag("--no-preserve=LIST", "do not keep them").Func(c.setKept("--no-preserve", false))
	command.Set(d.Flag("-d", "-P --preserve=links"), &c.follow, walk.FollowNone).On(&c.keepLinks)
	command.Set(d.Flag("-H", "follow the symbolic links that are operands"), &c.follow, walk.FollowRoot)
	command.Set(d.Flag("-L, --dereference", "follow every symbolic link (the default without -R)"), &c.follow, walk.FollowAll)
	command.Set(d.Flag("-P, --no-dereference", "copy symbolic links as links"), &c.follow, walk.FollowNone)
	d.Flag("-f, --force", "remove a destination that cannot be opened").On(&c.force)
	d.Flag("--remove-destination", "remove each destination first").On(&c.removeFirst)
	d.Flag("-l, --link", "make hard links, not copies").On(&c.hardLinks)
	d.Flag("-s, --symbolic-link", "make symbolic links, not copies").On(&c.symbolicLinks)
	d.Flag("--attributes-only", "copy no data").On(&c.attributesOnly)
	d.Flag("--parents", "repeat the directories that SOURCE names under DESTINATION").On(&c.parents)
	d.Flag("-x, --one-file-system", "keep out of other mounts").On(&c.oneFileSystem)
	d.Flag("--reflink[=WHEN]", "auto or never: data is always copied").Func(func(value string) error {
		return refuseAlways("--reflink", cmp.Or(value, "always"))
	})
	d.Flag("--sparse=WHEN", "auto or never: holes are always filled").Func(func(value string) error { return refuseAlways("--sparse", value) })
	d.Flag("--copy-contents", "").Unsupported("copy the special file without -R")
	c.declare(d, &c.target, &c.stripSlashes)
}

// declare declares the options that cp and mv share.
func (c *copier) declare(d *command.Decl, target *target, stripSlashes *bool) {
	command.Set(d.Flag("-i, --interactive", "ask before overwriting"), &c.clobbering, clobberIfAsked)
	command.Set(d.Flag("-n, --no-clobber", "overwrite nothing"), &c.clobbering, noClobber)
	d.Flag("-u, --update", "overwrite only what is older than its source").On(&c.onlyNewer)
	d.Flag("--strip-trailing-slashes", "take the slashes off the end of each SOURCE").On(stripSlashes)
	d.Flag("-v, --verbose", "name each file").On(&c.verbose)
	c.backup.declare(d)
	target.declare(d)
	declareContext(d)
}

// begin checks the options and operands that cp, mv and install share, and returns the sources.
func (c *copier) begin(p *command.Proc, target *target) (sources []string, err error) {
	c.p, c.umask = p, p.Mask()
	if c.backup.wanted && c.clobbering == noClobber {
		return nil, command.Usagef("options --backup and --no-clobber are mutually exclusive")
	}
	if err := c.backup.settle(p); err != nil {
		return nil, err
	}
	return target.split(p.Args, func(path string) error { return checkDir(p, path) })
}

func refuseAlways(option, value string) error {
	if i, err := command.Choose(option, value, "auto", "always", "never"); i != 1 {
		return err
	}
	return command.Unsupported(option+"=always", "use "+option+"=auto")
}

func (c *cp) setKept(option string, keep bool) func(string) error {
	return func(list string) error {
		for word := range strings.SplitSeq(cmp.Or(list, "mode,timestamps"), ",") {
			words := [...]string{"mode", "timestamps", "ownership", "links", "context", "xattr", "all"}
			i, err := command.Choose(option, word, words[:]...)
			if err != nil {
				return err
			}
			names := func(attribute string) bool { return words[i] == attribute || words[i] == "all" }
			if names("mode") {
				c.keepMode, c.plainMode = keep, !keep
			}
			if names("timestamps") {
				c.keepTimes = keep
			}
			if names("links") {
				c.keepLinks = keep
			}
		}
		return nil
	}
}

func (c *cp) Run(p *command.Proc) error {
	if c.hardLinks && c.symbolicLinks {
		return command.Usagef("cannot make both hard and symbolic links")
	}
	if c.follow == followUnsaid {
		if c.follow = walk.FollowAll; c.recursive && !c.hardLinks {
			c.follow = walk.FollowNone
		}
	}
	sources, err := c.begin(p, &c.target)
	if err != nil {
		return err
	}
	if c.parents && !c.target.hasDir {
		return command.Usagef("with --parents, the destination must be a directory")
	}
	for _, from := range sources {
		if c.stripSlashes && c.target.hasDir {
			from = pathname.TrimSlashes(from)
		}
		switch to := c.target.destination(from); {
		case c.parents:
			c.copyWithParents(from)
		case from == to && c.force && c.backup.method != backupNone: // the idiom for making a backup
			to, c.backup.method = c.backup.name(p, to), backupNone
			c.copyTree(from, to)
		default:
			c.copyTree(from, to)
		}
	}
	return nil
}

func (c *cp) copyWithParents(from string) {
	from = pathname.TrimSlashes(from)
	var made []transfer
	var err error
	for i := 1; i < len(from) && err == nil; i++ {
		t := transfer{from: from[:i], to: pathname.Join(c.target.dir, from[:i])}
		if from[i] != '/' || checkDir(c.p, t.to) == nil {
			continue
		}
		if t.source, err = c.p.Stat(t.from); err != nil {
			err = fmt.Errorf("failed to get attributes of %s: %w", quote(t.from), err)
		} else if err = c.makeParent(&t); err == nil {
			made = append(made, t)
		}
	}
	if c.report(err) {
		c.copyTree(from, pathname.Join(c.target.dir, from))
	}
	for i := len(made) - 1; i >= 0; i-- {
		c.report(c.finishDir(&made[i], nil))
	}
}

func (c *cp) makeParent(t *transfer) error {
	var err error = abi.ENOTDIR
	if t.source.Mode.IsDir() {
		err = c.p.Mkdir(t.to, 0o700)
	}
	if err != nil {
		return fmt.Errorf("cannot make directory %s: %w", quote(t.to), err)
	}
	if c.verbose {
		c.p.Out.WriteString(t.from + " -> " + t.to + "\n")
	}
	return nil
}
