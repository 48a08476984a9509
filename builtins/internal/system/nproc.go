package system

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// nproc prints how many processors to plan for.
type nproc struct {
	all    bool
	ignore int
}

func (c *nproc) Declare(d *command.Decl) {
	d.Usage("[OPTION]...", "Print the number of processors to use.")
	d.Flag("--all", "disregard $OMP_NUM_THREADS and $OMP_THREAD_LIMIT").On(&c.all)
	d.Flag("--ignore=N", "leave out N of them, if that leaves one").Int(&c.ignore, 0, "number")
	d.Note("The host's processors are hidden, so the answer is 1 unless $OMP_NUM_THREADS gives another.")
}

func (c *nproc) Run(p *command.Proc) error {
	if err := allowOperands(p, 0); err != nil {
		return err
	}
	n := 1
	if !c.all {
		n = max(leadingCount(p.Getenv("OMP_NUM_THREADS")), 1)
		if limit := leadingCount(p.Getenv("OMP_THREAD_LIMIT")); limit > 0 {
			n = min(n, limit)
		}
	}
	p.Out.WriteString(strconv.Itoa(max(n-c.ignore, 1)) + "\n")
	return nil
}

// leadingCount returns the first number of a list, or 0.
func leadingCount(list string) int {
	first, _, _ := strings.Cut(list, ",")
	n, _ := strconv.Atoi(strings.TrimSpace(first))
	return n
}
