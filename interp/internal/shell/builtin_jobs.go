package shell

import (
	"slices"
	"strconv"
)

// builtinJobs is jobs, for the kernel's processes.
func builtinJobs(c *call) int {
	f, ok := c.parseFlags("lnprs")
	if !ok {
		return 2
	}
	if f.has('n') {
		return c.unsupported("jobs -n", "use jobs or jobs -r")
	}
	chosen, status := c.chooseJobs(len(c.args) == 0)
	var reported []*job
	for _, j := range chosen {
		switch {
		case f.has('s'), j.isDone() && (f.has('r') || j.inherited):
		case f.has('p'):
			c.print(strconv.Itoa(int(j.children[0].pid)), "\n")
		default:
			if c.printJob(j, f.has('l')); j.isDone() {
				reported = append(reported, j)
			}
		}
	}
	for _, j := range reported {
		c.removeJob(j)
	}
	return status
}

// chooseJobs returns all jobs, or those that the arguments name.
func (c *call) chooseJobs(all bool) (chosen []*job, status int) {
	if c.pollJobs(); all {
		return slices.Clone(c.jobs), 0
	}
	for _, spec := range c.args {
		if j := c.findJob(spec); j != nil {
			chosen = append(chosen, j)
		} else {
			status = c.fail(spec + ": no such job")
		}
	}
	return chosen, status
}

func (c *call) printJob(j *job, withPID bool) {
	marker, pid, state, suffix := " ", "", "Done", ""
	if j == c.findJob("%+") {
		marker = "+"
	} else if j == c.findJob("%-") {
		marker = "-"
	}
	if withPID {
		pid = padLeft(strconv.Itoa(int(j.children[0].pid)), 5)
	}
	switch status := j.children[len(j.children)-1].status; {
	case !j.isDone():
		state, suffix = "Running", " &"
	case status.Signal != 0:
		state = describeSignal(status.Signal)
	case status.Code != 0:
		state = "Exit " + strconv.Itoa(status.Code)
	}
	c.print("[", strconv.Itoa(j.number), "]", marker, " ", pid, " ", padRight(state, 24), j.text, suffix, "\n")
}

func builtinDisown(c *call) int {
	f, ok := c.parseFlags("ahr")
	if !ok {
		return 2
	}
	all := len(c.args) == 0 && (f.has('a') || f.has('r'))
	if len(c.args) == 0 && !all {
		if c.args = []string{"%+"}; len(c.jobs) == 0 {
			return c.fail("current: no such job")
		}
	}
	chosen, status := c.chooseJobs(all)
	for _, j := range chosen {
		for _, process := range j.children {
			_ = c.k.Detach(process.pid) // it may have ended
		}
		if !f.has('h') && !(f.has('r') && j.isDone()) {
			c.removeJob(j)
		}
	}
	return status
}
