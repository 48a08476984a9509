package files

import (
	"errors"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/account"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// chown is chown and chgrp. Every file has the one owner, so they only check and report.
type chown struct {
	treeChange
	groupOnly, noFollow bool
	follow              walk.Follow
	from                string
}

func (c *chown) Declare(d *command.Decl) {
	if c.groupOnly {
		d.Usage("[OPTION]... GROUP FILE...", "Give each FILE to GROUP.")
	} else {
		d.Usage("[OPTION]... [OWNER][:[GROUP]] FILE...", "Give each FILE to OWNER and GROUP.")
		d.Flag("--from=OWNER:GROUP", "only the files that now belong to these").String(&c.from)
	}
	c.contentsFirst = true
	c.declare(d)
	d.Flag("--dereference", "change the target of a symbolic link (the default)").Off(&c.noFollow)
	d.Flag("-h, --no-dereference", "change a symbolic link itself").On(&c.noFollow)
	declareFollow(d, &c.follow)
	d.Note("Every file belongs to the user and group " + abi.UserName + ", and cannot be given to another.")
}

func (c *chown) Run(p *command.Proc) error {
	wanted, err := c.readOwner(p)
	if err != nil {
		return err
	}
	selected, err := namesOwner(c.from)
	if err != nil {
		return err
	}
	if !c.recursive && !c.noFollow {
		c.follow = walk.FollowRoot
	}
	what, owner := "ownership", abi.UserName
	if c.groupOnly || strings.HasPrefix(wanted, ":") {
		what = "group"
	} else if strings.Contains(wanted, ":") {
		owner += ":" + abi.UserName
	}
	permitted, _ := namesOwner(wanted)
	c.each(p, c.follow, func(e *walk.Entry, stat *abi.Stat) {
		mount, _ := p.StatFS(e.Path())
		switch {
		case stat.Mode.IsSymlink() && !c.recursive && !c.noFollow:
			c.fail(p, abi.ENOENT, "cannot dereference", e.Path())
		case selected && mount.ReadOnly:
			c.fail(p, abi.EROFS, "changing "+what+" of", e.Path())
		case selected && !permitted:
			c.fail(p, abi.EPERM, "changing "+what+" of", e.Path())
		case c.verbose:
			p.Out.Printf("%s of %s retained as %s\n", what, quote(e.Path()), owner)
		}
	})
	return nil
}

// readOwner takes OWNER:GROUP from the operands.
func (c *chown) readOwner(p *command.Proc) (spec string, err error) {
	if c.reference != "" {
		if _, err := c.statReference(p); err != nil {
			return "", err
		}
		return abi.UserName + ":", needOperands(p, 1)
	}
	if err := needOperands(p, 2); err != nil {
		return "", err
	}
	spec, p.Args = p.Args[0], p.Args[1:]
	if c.groupOnly {
		if _, known := account.ID(spec); !known && spec != "" {
			return "", errors.New("invalid group: " + command.QuoteValue(spec))
		}
		return ":" + spec, nil
	}
	_, err = namesOwner(spec)
	return spec, err
}

// namesOwner reports whether each part of OWNER:GROUP that is given is the sandbox's own.
func namesOwner(spec string) (bool, error) {
	user, group, _ := strings.Cut(spec, ":")
	own := true
	for i, name := range [...]string{user, group} {
		id, known := account.ID(name)
		if !known && name != "" {
			return false, errors.New("invalid " + [...]string{"user", "group"}[i] + ": " + command.QuoteValue(spec))
		}
		own = own && (name == "" || id == abi.UserID)
	}
	return own, nil
}
