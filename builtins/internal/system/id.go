package system

import (
	"errors"
	"strconv"

	"github.com/nacre-sh/nacre/builtins/internal/account"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// id prints the numbers of a user.
type id struct {
	user, group, groups bool
	name, real, zero    bool
}

func (c *id) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [USER]...", "Print the user and group of the sandbox's user, or of each USER.")
	d.Flag("-u, --user", "print only the user").On(&c.user)
	d.Flag("-g, --group", "print only the group").On(&c.group)
	d.Flag("-G, --groups", "print all the groups, which is the same").On(&c.groups)
	d.Flag("-n, --name", "with those, print a name").On(&c.name)
	d.Flag("-r, --real", "with those, print the real one, which is the same").On(&c.real)
	d.Flag("-z, --zero", "with those, end with NUL").On(&c.zero)
	d.Flag("-a", "no effect")
	d.Flag("-Z, --context", "fail: there are no security contexts").Func(func(string) error {
		return errors.New("--context (-Z) works only on an SELinux-enabled kernel")
	})
}

func (c *id) Run(p *command.Proc) error {
	only := c.user || c.group || c.groups
	switch {
	case c.user && (c.group || c.groups) || c.group && c.groups:
		return errors.New(`cannot print "only" of more than one choice`)
	case !only && (c.name || c.real):
		return errors.New("cannot print only names or real IDs in default format")
	case !only && c.zero:
		return errors.New("option --zero not permitted in default format")
	case len(p.Args) == 0:
		p.Args = []string{abi.UserName}
	}
	end := "\n"
	if c.zero {
		end = "\x00"
	}
	for _, user := range p.Args {
		number, valid := account.ID(user)
		switch name, known := account.Name(number); {
		case !valid || !known:
			p.Errorf("%s: no such user", command.QuoteValue(user))
		case !only:
			p.Out.Printf("uid=%d(%s) gid=%[1]d(%s) groups=%[1]d(%s)\n", number, name)
		case c.name:
			p.Out.WriteString(name + end)
		default:
			p.Out.WriteString(strconv.Itoa(number) + end)
		}
	}
	return nil
}
