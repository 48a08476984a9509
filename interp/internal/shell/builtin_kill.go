package shell

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// builtinKill is kill. The Runner's reaches only its own goroutines, or else the host.
func builtinKill(c *call) int {
	name := "TERM"
	switch first := append(c.args, "")[0]; {
	case first == "-l" || first == "-L":
		return c.translateSignals(c.args[1:])
	case (first == "-s" || first == "-n") && len(c.args) == 1:
		return c.fail(first + ": option requires an argument")
	case first == "-s" || first == "-n":
		name, c.args = c.args[1], c.args[2:]
	case len(first) > 1 && first[0] == '-' && first != "--":
		name, c.args = first[1:], c.args[1:]
	}
	sig, ok := abi.ParseSignal(name)
	if !ok {
		return c.fail(name + ": invalid signal specification")
	}
	if c.skipDashes(); len(c.args) == 0 {
		return c.usage("")
	}
	status := 1
	for _, target := range c.args {
		status &= c.signal(target, sig)
	}
	return status
}

func (c *call) signal(target string, sig abi.Signal) int {
	if strings.HasPrefix(target, "%") {
		j := c.findJob(target)
		if j == nil {
			return c.fail(target + ": no such job")
		}
		c.signalJob(j, sig, c.controlsJobs()) // it may just have ended
		return 0
	}
	n, err := strconv.ParseInt(target, 10, 32)
	if err != nil {
		return c.fail(target + ": arguments must be process or job IDs")
	}
	// The stages of a pipeline lead a group each, where in bash the first leads them all.
	if j := c.findJob(strings.TrimPrefix(target, "-")); n < 0 && j != nil && c.controlsJobs() && c.signalJob(j, sig, true) {
		return 0
	}
	if err := c.k.Kill(abi.PID(n), sig); err != nil {
		return c.fail("(" + target + ") - " + err.Error())
	}
	return 0
}

// translateSignals is kill -l.
func (c *call) translateSignals(specs []string) (status int) {
	if len(specs) == 0 {
		c.listSignals()
	}
	for _, spec := range specs {
		n, err := strconv.Atoi(spec)
		if n > 128 {
			spec = strconv.Itoa(n - 128)
		}
		switch sig, ok := abi.ParseSignal(spec); {
		case !ok:
			status = c.fail(spec + ": invalid signal specification")
		case err == nil:
			c.print(sig.String(), "\n")
		default:
			c.print(strconv.Itoa(int(sig)), "\n")
		}
	}
	return status
}

func (c *call) listSignals() {
	for sig := abi.SIGHUP; sig <= abi.MaxSignal; sig++ {
		separator := "\t"
		if sig%5 == 0 || sig == abi.MaxSignal {
			separator = "\n"
		}
		c.print(padLeft(strconv.Itoa(int(sig)), 2), ") ", trapID(sig).String(), separator)
	}
}
