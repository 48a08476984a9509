package process

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// ps lists the shell's processes.
type ps struct {
	criteria criteria
	columns  []psColumn
	preset   string
	sortKeys []string

	all, bsd, noHeader, invert bool
}

const (
	psPlain = "pid,tty=TTY,time,comm=CMD"
	psFull  = "user=UID,pid,ppid,c,stime,tty=TTY,time,cmd"
	psJobs  = "pid,pgid,sid,tty=TTY,time,comm=CMD"
	psBSD   = "pid,tty=TTY,stat,bsdtime,args"
	psUser  = "user,pid,%cpu,%mem,vsz,rss,tty=TTY,stat,bsdstart,bsdtime,args"
)

func (c *ps) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [PID]...", "List the processes of this shell, and none of the host's.")
	d.Rewrite(c.translateBSD)
	d.Flag("-e, -A, -a, -d, -x", "list them all (the default)").On(&c.all)
	d.Flag("-p, -q, --pid=PIDS", "list these").Func(c.criteria.byNumber(pidOf))
	d.Flag("--ppid=PIDS", "list the children of these").Func(c.criteria.byNumber(parentOf))
	d.Flag("-g PGIDS", "list the members of these groups").Func(c.criteria.byNumber(groupOf))
	d.Flag("-u, -U, --user=USERS", "list those of these users").Func(c.criteria.byOwner)
	d.Flag("-C NAMES", "list those with these names").Func(func(list string) error {
		c.criteria = append(c.criteria, func(info *abi.ProcessInfo) bool { return slices.Contains(splitList(list), nameOf(info)) })
		return nil
	})
	d.Flag("-N, --deselect", "list the others").On(&c.invert)
	command.Set(d.Flag("-f", "show owners, parents and command lines"), &c.preset, psFull)
	command.Set(d.Flag("-j", "show groups"), &c.preset, psJobs)
	d.Flag("-o, --format=COLUMNS", "show these columns, each NAME[:WIDTH][=TITLE]").Func(c.addColumns)
	d.Flag("--sort=COLUMNS", "sort by these, or with - in reverse").Func(func(list string) error {
		c.sortKeys = append(c.sortKeys, splitList(list)...)
		return nil
	})
	d.Flag("--no-headers, --no-heading", "print no titles").On(&c.noHeader)
	d.Flag("-w", "no effect: lines are never cut")
	d.Flag("-H, --forest", "").Unsupported("use -o pid,ppid,args")
	d.Flag("-l, -F, -L, -T", "").Unsupported("use -f or -o")
	d.Note("BSD's a, x, u, w, h, o, p and k work too, as in \"ps aux\". The columns are " + psColumnNames() + ".")
	d.Note("Processor time and shares are not measured, and show as 0. The state is R for ps and S for the others.")
}

// translateBSD turns the options that have no dash, and bare numbers, into ordinary ones.
func (c *ps) translateBSD(args []string) (translated []string) {
	wantsValue := false
	for _, arg := range args {
		dashed := strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "-aux")
		switch {
		case wantsValue || arg == "":
			translated, wantsValue = append(translated, arg), false
		case strings.HasPrefix(arg, "--"):
			translated, wantsValue = append(translated, arg), slices.Contains([]string{"pid", "ppid", "user", "format", "sort"}, arg[2:])
		case dashed:
			translated, wantsValue = append(translated, arg), strings.IndexAny(arg, "pqguUCo") == len(arg)-1
		case '0' <= arg[0] && arg[0] <= '9':
			translated, c.bsd = append(translated, "-p", arg), true
		default:
			translated, wantsValue = c.appendBSD(translated, strings.TrimPrefix(arg, "-"))
		}
	}
	return translated
}

func (c *ps) appendBSD(options []string, letters string) (_ []string, wantsValue bool) {
	c.bsd = true
	for i, letter := range letters {
		switch letter {
		case 'a', 'x', 'w':
			options = append(options, "-"+string(letter))
		case 'u':
			c.preset = psUser
		case 'h':
			c.noHeader = true
		case 'o', 'p', 'U', 'k':
			options = append(options, strings.Replace("-"+string(letter), "-k", "--sort", 1))
			if value := letters[i+1:]; value != "" {
				return append(options, value), false
			}
			return options, true
		case 'f':
			options = append(options, "--forest")
		default:
			options = append(options, "--bsd-option-"+string(letter))
		}
	}
	return options, false
}

func (c *ps) addColumns(list string) error {
	for _, spec := range splitList(list) {
		column, err := parseColumn(spec)
		if err != nil {
			return err
		}
		c.columns = append(c.columns, column)
	}
	return nil
}

func (c *ps) Run(p *command.Proc) error {
	if len(c.columns) == 0 {
		if c.bsd {
			c.preset = cmp.Or(c.preset, psBSD)
		}
		if err := c.addColumns(cmp.Or(c.preset, psPlain)); err != nil {
			return err
		}
	}
	listed := slices.DeleteFunc(p.ListProcesses(), func(info abi.ProcessInfo) bool {
		selected := c.all || len(c.criteria) == 0 || slices.ContainsFunc(c.criteria, func(holds criterion) bool { return holds(&info) })
		return selected == c.invert
	})
	if err := c.sort(p, listed); err != nil {
		return err
	}
	if !c.noHeader && slices.ContainsFunc(c.columns, func(column psColumn) bool { return column.title != "" }) {
		c.printRow(p.Out, func(column *psColumn) string { return column.title })
	}
	for i := range listed {
		c.printRow(p.Out, func(column *psColumn) string { return column.value(p, &listed[i]) })
	}
	if len(listed) == 0 {
		p.Status = 1
	}
	return nil
}

func (c *ps) sort(p *command.Proc, listed []abi.ProcessInfo) error {
	for _, key := range slices.Backward(c.sortKeys) {
		column, err := parseColumn(strings.TrimLeft(key, "+-"))
		if err != nil {
			return err
		}
		slices.SortStableFunc(listed, func(a, b abi.ProcessInfo) int {
			x, y := column.value(p, &a), column.value(p, &b)
			if key[0] == '-' {
				x, y = y, x
			}
			if !column.left && len(x) != len(y) {
				return len(x) - len(y)
			}
			return strings.Compare(x, y)
		})
	}
	return nil
}

// printRow aligns the cells. One that is too wide takes its room from those that follow.
func (c *ps) printRow(out *command.Writer, cell func(*psColumn) string) {
	position, start := 0, 0
	for i := range c.columns {
		column := &c.columns[i]
		text, at := cell(column), start
		if !column.left {
			at += column.width - len(text)
		} else if i < len(c.columns)-1 {
			text = text[:min(len(text), column.width)]
		}
		gap := max(at-position, min(i, 1))
		out.Repeat(' ', gap)
		out.WriteString(text)
		position, start = position+gap+len(text), start+column.width+1
	}
	out.WriteByte('\n')
}
