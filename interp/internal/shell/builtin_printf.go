package shell

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/guest/printf"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinPrintf is printf. The Runner's lacks -v, precisions, %q and floating point.
func builtinPrintf(c *call) int {
	f, ok := c.parseFlags("v:")
	if !ok {
		return 2
	}
	name, assigns := f.value('v')
	if _, valid := words.ParseRef(name); assigns && !valid {
		return 1 + c.badName(name)
	}
	if len(c.args) == 0 {
		return c.usage("")
	}
	p := printf.Printer{
		Flavor: printf.Bash, Bytes: c.x.IsByteLocale(),
		Warn: func(message string) { c.fail(message) },
		Time: c.formatTime,
		Assign: func(name string, count int) bool {
			return vars.IsName(name) && c.setVariable(name, strconv.Itoa(count))
		},
	}
	if !assigns {
		ok, err := p.Printf(c, c.args[0], c.args[1:])
		return statusOf(ok && err == nil)
	}
	var text strings.Builder
	ok, _ = p.Printf(&text, c.args[0], c.args[1:])
	value, _, _ := strings.Cut(text.String(), "\x00")
	return statusOf(c.setVariable(name, value) && ok)
}

func (sh *shell) formatTime(layout string, seconds int64) string {
	t := time.Unix(seconds, 0)
	switch seconds {
	case -1:
		t = time.Now()
	case -2:
		t = time.Unix(0, sh.epoch)
	}
	name, _ := sh.x.Value("TZ")
	zone, err := timefmt.Zone(name)
	if err != nil {
		sh.Warn("printf: " + err.Error())
		sh.abandon()
		return ""
	}
	return timefmt.Format(cmp.Or(layout, "%X"), t.In(zone))
}
