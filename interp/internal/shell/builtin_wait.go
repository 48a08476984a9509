package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// builtinWait is wait, for the kernel's processes. The Runner's lacks -n.
func builtinWait(c *call) int {
	f, ok := c.parseFlags("fnp:")
	if !ok {
		return 2
	}
	if len(c.args) == 0 && !f.has('n') {
		return c.waitForAll()
	}
	var last child
	if f.has('n') {
		last = c.waitForNext()
	} else {
		for _, id := range c.args {
			if last = c.waitFor(id); c.pending != 0 || c.flow != running {
				break
			}
		}
	}
	if name, given := f.value('p'); given && last.pid != 0 {
		c.setVariable(name, strconv.Itoa(int(last.pid)))
	}
	return last.status.Code
}

func (c *call) ownJobs() []*job {
	return slices.DeleteFunc(slices.Clone(c.jobs), func(j *job) bool { return j.inherited })
}

func (c *call) waitForAll() int {
	for _, j := range c.ownJobs() {
		if c.collectJob(j, abi.WaitInterruptible) != nil {
			return c.interrupted()
		}
		c.removeJob(j)
	}
	if slices.Contains(c.readers, c.lastJob) && c.collect(&child{pid: c.lastJob}, abi.WaitInterruptible) == abi.EINTR {
		return c.interrupted()
	}
	return 0
}

func (c *call) waitFor(id string) child {
	if j := c.findJob(id); j != nil && !j.inherited {
		if c.collectJob(j, abi.WaitInterruptible) != nil {
			return noChild(c.interrupted())
		}
		return c.takeJob(j)
	}
	n, err := strconv.ParseUint(id, 10, 31)
	switch {
	case strings.HasPrefix(id, "%"):
		c.fail(id + ": no such job")
		return noChild(abi.ExitNotFound)
	case err != nil:
		return noChild(c.fail("`" + id + "': not a pid or valid job spec"))
	}
	unlisted := child{pid: abi.PID(n)}
	if c.findJob(id) == nil {
		err = c.collect(&unlisted, abi.WaitInterruptible)
	}
	switch {
	case err == abi.EINTR:
		return noChild(c.interrupted())
	case err != nil || !unlisted.ended:
		c.fail("pid " + id + " is not a child of this shell")
		return noChild(abi.ExitNotFound)
	}
	c.remember(unlisted.pid, unlisted.status)
	return unlisted
}

// takeJob removes a job that has ended, and returns its number and status.
func (c *call) takeJob(j *job) child {
	c.removeJob(j)
	return child{pid: j.pid(), status: abi.Status{Code: c.pipelineStatus(j.children)}}
}

// waitForNext is wait -n.
func (c *call) waitForNext() child {
	candidates := c.ownJobs()
	if len(c.args) > 0 {
		candidates = slices.DeleteFunc(candidates, func(j *job) bool {
			return !slices.ContainsFunc(c.args, func(id string) bool { return c.findJob(id) == j })
		})
	}
	for len(candidates) > 0 {
		c.pollJobs()
		if i := slices.IndexFunc(candidates, (*job).isDone); i >= 0 {
			return c.takeJob(candidates[i])
		}
		pid, status, err := c.k.Wait(abi.AnyChild, abi.WaitInterruptible)
		if err == abi.EINTR {
			return noChild(c.interrupted())
		} else if err != nil {
			break
		}
		c.remember(pid, status)
	}
	return noChild(abi.ExitNotFound)
}
