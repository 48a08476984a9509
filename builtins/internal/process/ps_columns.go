package process

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

type psColumn struct {
	name, title string
	width       int
	left        bool
	fixed       string // the value, if every process has the same
}

var psColumns = [...]psColumn{
	{"pid", "PID", 5, false, ""}, {"ppid", "PPID", 5, false, ""}, {"pgid", "PGID", 5, false, ""},
	{"pgrp", "PGRP", 5, false, ""}, {"sid", "SID", 5, false, ""},
	{"user", "USER", 8, true, abi.UserName}, {"group", "GROUP", 8, true, abi.UserName},
	{"uid", "UID", 5, false, ""}, {"gid", "GID", 5, false, ""},
	{"comm", "COMMAND", 15, true, ""}, {"ucmd", "CMD", 15, true, ""},
	{"args", "COMMAND", 27, true, ""}, {"command", "COMMAND", 27, true, ""}, {"cmd", "CMD", 27, true, ""},
	{"stat", "STAT", 4, true, ""}, {"state", "S", 1, true, ""}, {"s", "S", 1, true, ""},
	{"etime", "ELAPSED", 11, false, ""}, {"etimes", "ELAPSED", 7, false, ""},
	{"start", "STARTED", 8, false, ""}, {"lstart", "STARTED", 24, false, ""},
	{"stime", "STIME", 5, false, ""}, {"start_time", "START", 5, false, ""}, {"bsdstart", "START", 5, false, ""},
	{"rss", "RSS", 5, false, ""}, {"vsz", "VSZ", 6, false, ""},
	{"%cpu", "%CPU", 4, false, "0.0"}, {"pcpu", "%CPU", 4, false, "0.0"}, {"c", "C", 2, false, "0"},
	{"%mem", "%MEM", 4, false, "0.0"}, {"pmem", "%MEM", 4, false, "0.0"},
	{"time", "TIME", 8, false, "00:00:00"}, {"cputime", "TIME", 8, false, "00:00:00"}, {"bsdtime", "TIME", 6, false, "0:00"},
	{"tty", "TT", 8, true, "?"}, {"ni", "NI", 3, false, "0"}, {"nice", "NI", 3, false, "0"}, {"nlwp", "NLWP", 4, false, "1"},
}

func psColumnNames() string {
	names := make([]string, len(psColumns))
	for i := range psColumns {
		names[i] = psColumns[i].name
	}
	return strings.Join(names, " ")
}

// parseColumn reads NAME[:WIDTH][=TITLE].
func parseColumn(spec string) (psColumn, error) {
	name, title, titled := strings.Cut(spec, "=")
	name, width, _ := strings.Cut(name, ":")
	for _, column := range &psColumns {
		if column.name != name {
			continue
		}
		if titled {
			column.title, column.width = title, max(column.width, len(title))
		}
		if n, err := strconv.ParseUint(width, 10, 15); err == nil {
			column.width = int(n)
		}
		return column, nil
	}
	return psColumn{}, command.Unsupported("the column "+strconv.Quote(name), "ps --help lists the columns that there are")
}

func (c *psColumn) value(p *command.Proc, info *abi.ProcessInfo) string {
	switch c.name {
	case "pid":
		return strconv.Itoa(int(info.PID))
	case "ppid":
		return strconv.Itoa(int(info.Parent))
	case "pgid", "pgrp", "sid":
		return strconv.Itoa(int(info.Group))
	case "uid", "gid":
		return strconv.Itoa(abi.UserID)
	case "comm", "ucmd":
		return nameOf(info)
	case "args", "command", "cmd":
		return commandOf(info)
	case "stat", "state", "s":
		if info.PID == p.PID {
			return "R"
		}
		return "S"
	case "etime":
		return formatElapsed(int(info.Age / time.Second))
	case "etimes":
		return strconv.Itoa(int(info.Age / time.Second))
	case "start":
		return formatStart(p, "%T", info)
	case "lstart":
		return formatStart(p, "%c", info)
	case "stime", "start_time", "bsdstart":
		return formatStart(p, "%R", info)
	case "rss", "vsz":
		return strconv.FormatInt(info.Memory>>10, 10)
	}
	return c.fixed
}

func formatElapsed(seconds int) string {
	text := fmt.Sprintf("%02d:%02d", seconds/60%60, seconds%60)
	if seconds >= 3600 {
		text = fmt.Sprintf("%02d:%s", seconds/3600%24, text)
	}
	if seconds >= 86400 {
		text = fmt.Sprintf("%d-%s", seconds/86400, text)
	}
	return text
}

func formatStart(p *command.Proc, format string, info *abi.ProcessInfo) string {
	now, err := dates.Now(p)
	if err != nil {
		p.Abort(p.Conclude(err))
	}
	return timefmt.Format(format, now.Add(-info.Age))
}
