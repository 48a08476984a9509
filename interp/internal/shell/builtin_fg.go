package shell

import (
	"strconv"
	"strings"
)

// builtinFg is fg and bg. No job is ever stopped, so fg only waits and bg has nothing to do.
func builtinFg(c *call) int {
	if !c.controlsJobs() {
		return c.fail("no job control")
	}
	c.skipDashes()
	spec := append(c.args, "current")[0]
	j := c.findJob("%" + strings.TrimPrefix(append(c.args, "+")[0], "%"))
	switch {
	case j == nil:
		return c.fail(spec + ": no such job")
	case c.name == "bg":
		c.fail("job " + strconv.Itoa(j.number) + " already in background")
		return 0
	}
	c.print(j.text, "\n")
	c.flush()
	for i := range j.children {
		c.await(&j.children[i])
	}
	return c.takeJob(j).status.Code
}
