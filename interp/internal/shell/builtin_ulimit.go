package shell

import (
	"cmp"
	"slices"
	"strings"
)

// resource is a line of ulimit -a.
type resource struct {
	letter       byte
	label, limit string
}

// resources are the limits of one process. Like a container's, those of the policy are on the
// whole Shell and do not show here.
var resources = [...]resource{
	{'R', "real-time non-blocking time  (microseconds, -R)", "unlimited"},
	{'c', "core file size              (blocks, -c)", "0"},
	{'d', "data seg size               (kbytes, -d)", "unlimited"},
	{'e', "scheduling priority                 (-e)", "0"},
	{'f', "file size                   (blocks, -f)", "unlimited"},
	{'i', "pending signals                     (-i)", "unlimited"},
	{'l', "max locked memory           (kbytes, -l)", "unlimited"},
	{'m', "max memory size             (kbytes, -m)", "unlimited"},
	{'n', "open files                          (-n)", "1024"},
	{'p', "pipe size                (512 bytes, -p)", "8"},
	{'q', "POSIX message queues         (bytes, -q)", "unlimited"},
	{'r', "real-time priority                  (-r)", "0"},
	{'s', "stack size                  (kbytes, -s)", "8192"},
	{'t', "cpu time                   (seconds, -t)", "unlimited"},
	{'u', "max user processes                  (-u)", "unlimited"},
	{'v', "virtual memory              (kbytes, -v)", "unlimited"},
	{'x', "file locks                          (-x)", "unlimited"},
}

// builtinUlimit is ulimit, which can ask for a limit but not change it.
func builtinUlimit(c *call) int {
	var chosen []resource
	for first := true; first || len(c.args) > 0; first = false {
		f, ok := c.parseFlags("SHaRcdefilmnpqrstuvx")
		if !ok {
			return 2
		}
		named := resourcesNamed(f)
		if len(c.args) > 0 {
			if status := c.keepLimit(named[len(named)-1], c.args[0]); status != 0 {
				return status
			}
			named, c.args = named[:len(named)-1], c.args[1:]
		}
		chosen = append(chosen, named...)
	}
	for _, r := range chosen {
		if len(chosen) > 1 {
			c.print(r.label, " ")
		}
		c.print(r.limit, "\n")
	}
	return 0
}

func resourcesNamed(f flags) (named []resource) {
	if f.has('a') {
		return resources[:]
	}
	for _, letter := range []byte(cmp.Or(strings.Trim(f.letters, "SH"), "f")) {
		if i := slices.IndexFunc(resources[:], func(r resource) bool { return r.letter == letter }); i >= 0 {
			named = append(named, resources[i])
		}
	}
	return named
}

// keepLimit accepts a new limit only if it is the old one.
func (c *call) keepLimit(r resource, limit string) int {
	if limit == r.limit || limit == "hard" || limit == "soft" {
		return 0
	}
	if _, isNumber := parseInteger(limit); !isNumber && limit != "unlimited" {
		return c.fail(limit + ": invalid number")
	}
	return c.unsupported("changing a limit with ulimit", "the sandbox's limits are set in its policy")
}
