package process

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// pgrep is pgrep and pkill, which find processes by name.
type pgrep struct {
	kills    bool
	criteria criteria
	pidFile  string
	signal   abi.Signal

	full, exact, ignoreCase, invert bool
	newest, oldest, noAncestors     bool
	count, names, commands, echo    bool
	delimiter                       string
	olderThan                       int
}

func (c *pgrep) Declare(d *command.Decl) {
	c.signal, c.delimiter = abi.SIGTERM, "\n"
	d.FailureStatus(2)
	if c.kills {
		d.Usage("[-SIGNAL] [OPTION]... [PATTERN]", "Send TERM to the shell's processes whose names match an extended regular expression.")
		d.Rewrite(spellOutSignal)
		d.Flag("--signal=SIGNAL", "send this signal").Func(setSignal(&c.signal))
		d.Flag("-e, --echo", "name each process").On(&c.echo)
	} else {
		d.Usage("[OPTION]... [PATTERN]", "Print the numbers of the shell's processes whose names match an extended regular expression.")
		d.Flag("-l, --list-name", "print the name too").On(&c.names)
		d.Flag("-a, --list-full", "print the command line too").On(&c.commands)
		d.Flag("-d, --delimiter=TEXT", "put TEXT between them").String(&c.delimiter)
		d.Flag("-v, --inverse", "select those that do not match").On(&c.invert)
	}
	d.Flag("-c, --count", "print how many there are").On(&c.count)
	d.Flag("-f, --full", "match the command line").On(&c.full)
	d.Flag("-x, --exact", "match all of it").On(&c.exact)
	d.Flag("-i, --ignore-case", "match in either case").On(&c.ignoreCase)
	d.Flag("-n, --newest", "select only the newest").On(&c.newest)
	d.Flag("-o, --oldest", "select only the oldest").On(&c.oldest)
	d.Flag("-O, --older=SECONDS", "select only those at least this old").Int(&c.olderThan, 0, "age")
	d.Flag("-P, --parent=PIDS", "only the children of these").Func(c.criteria.byNumber(parentOf))
	d.Flag("-g, --pgroup=PGIDS", "only the members of these groups").Func(c.criteria.byNumber(groupOf))
	d.Flag("-u, -U, -G, --euid=USERS, --uid=USERS, --group=USERS", "only those of these owners").Func(c.criteria.byOwner)
	d.Flag("-F, --pidfile=FILE", "only the one whose number is in FILE").String(&c.pidFile)
	d.Flag("-A, --ignore-ancestors", "not those that started this command").On(&c.noAncestors)
	d.Flag("-s, --session=SIDS", "").Unsupported("use -g")
	d.Flag("-t, --terminal=TTYS", "").Unsupported("no process has a terminal, so leave it out")
}

func (c *pgrep) Run(p *command.Proc) error {
	if err := c.addCriteria(p); err != nil {
		return err
	}
	found := c.find(p)
	if len(found) == 0 {
		p.Status = 1
	}
	for i := range found {
		if info := &found[i]; c.kills {
			if p.Kill(info.PID, c.signal) == nil && c.echo {
				p.Out.Printf("%s killed (pid %d)\n", nameOf(info), info.PID)
			}
		} else if !c.count {
			if i == len(found)-1 {
				c.delimiter = "\n"
			}
			p.Out.WriteString(c.describe(info) + c.delimiter)
		}
	}
	if c.count {
		p.Out.Printf("%d\n", len(found))
	}
	return nil
}

func (c *pgrep) addCriteria(p *command.Proc) error {
	if c.pidFile != "" {
		text, err := p.ReadFile(c.pidFile)
		if err != nil || c.criteria.byNumber(pidOf)(string(text)) != nil {
			return command.Exitf(1, "pidfile not valid")
		}
	}
	switch {
	case len(p.Args) > 1:
		return command.Usagef("only one pattern can be provided")
	case len(p.Args) == 0 && len(c.criteria) == 0 && !c.newest && !c.oldest && c.olderThan == 0:
		return command.Usagef("no matching criteria specified")
	case len(p.Args) == 0:
		return nil
	}
	re, err := regex.Compile(p.Args[0], regex.Options{Syntax: regex.Extended, IgnoreCase: c.ignoreCase, Whole: c.exact})
	if err != nil {
		return fmt.Errorf("regex error: %w", err)
	}
	subject := nameOf
	if c.full {
		subject = commandOf
	}
	c.criteria = append(c.criteria, func(info *abi.ProcessInfo) bool { return re.MatchString(subject(info)) })
	return nil
}

func (c *pgrep) find(p *command.Proc) []abi.ProcessInfo {
	all := p.ListProcesses()
	for pid := p.PID; ; {
		i := slices.IndexFunc(all, func(info abi.ProcessInfo) bool { return info.PID == pid })
		if i < 0 {
			break
		}
		if c.noAncestors {
			pid = all[i].Parent
		}
		all = slices.Delete(all, i, i+1)
	}
	found := slices.DeleteFunc(all, func(info abi.ProcessInfo) bool {
		fails := info.Age < time.Duration(c.olderThan)*time.Second ||
			slices.ContainsFunc(c.criteria, func(holds criterion) bool { return !holds(&info) })
		return fails != c.invert
	})
	byAge := func(a, b abi.ProcessInfo) int { return cmp.Or(cmp.Compare(a.Age, b.Age), cmp.Compare(b.PID, a.PID)) }
	switch {
	case len(found) > 0 && c.newest:
		return []abi.ProcessInfo{slices.MinFunc(found, byAge)}
	case len(found) > 0 && c.oldest:
		return []abi.ProcessInfo{slices.MaxFunc(found, byAge)}
	}
	return found
}

func (c *pgrep) describe(info *abi.ProcessInfo) string {
	fields := []string{strconv.Itoa(int(info.PID))}
	if c.commands {
		fields = append(fields, commandOf(info))
	} else if c.names {
		fields = append(fields, nameOf(info))
	}
	return strings.Join(fields, " ")
}
