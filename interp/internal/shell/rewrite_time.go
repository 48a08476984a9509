package shell

import (
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// rewriteTime is "time pipeline", which the Runner prints to standard output and without
// TIMEFORMAT. The kernel does not count processor time, so user and sys are always zero.
func rewriteTime(source *script.Source, clause *syntax.TimeClause) action {
	var stmts []*syntax.Stmt
	if clause.Stmt != nil {
		stmts = append(stmts, clause.Stmt)
	}
	command := compile(source, stmts, place{})
	return func(sh *shell) {
		start := time.Now()
		sh.run(command)
		format, set := sh.x.Value("TIMEFORMAT")
		if clause.PosixFormat {
			format = "real %2R\nuser %2U\nsys %2S"
		} else if !set {
			format = "\nreal\t%3lR\nuser\t%3lU\nsys\t%3lS"
		}
		if format != "" {
			sh.write(abi.Stderr, formatTimes(format, time.Since(start))+"\n")
		}
	}
}

func formatTimes(format string, elapsed time.Duration) (text string) {
	for {
		before, rest, found := strings.Cut(format, "%")
		if text += before; !found || rest == "" {
			return text
		}
		digits := 3
		if rest[0] >= '0' && rest[0] <= '9' {
			digits, rest = min(3, int(rest[0]-'0')), rest[1:]
		}
		rest, long := strings.CutPrefix(rest, "l")
		switch verb := rest[:min(1, len(rest))]; verb {
		case "R":
			text += formatDuration(elapsed, digits, long)
		case "U", "S":
			text += formatDuration(0, digits, long)
		case "P":
			text += "0.00"
		default:
			text += verb
		}
		format = rest[min(1, len(rest)):]
	}
}

func formatDuration(d time.Duration, digits int, long bool) string {
	if long {
		return strconv.Itoa(int(d/time.Minute)) + "m" + formatDuration(d%time.Minute, digits, false) + "s"
	}
	text := strconv.Itoa(int(d / time.Second))
	if digits > 0 {
		text += "." + strconv.Itoa(int(1000 + d.Milliseconds()%1000))[1:1+digits]
	}
	return text
}
