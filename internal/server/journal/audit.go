package journal

import (
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/interp"
)

// These bound what one script can make the server write.
const (
	maxPerSecond = 1000
	maxText      = 4 << 10
)

// Audit writes a line for each command: the fields of "nacre --audit", and "msg" to tell it from
// the lines of a log that shares its output.
type Audit struct {
	out io.Writer

	mu sync.Mutex
	// counts has the commands of each shell in this second. It is nil while there are none.
	counts map[string]int
}

// NewAudit returns an Audit that writes whole lines to out. It must be flushed at the end.
func NewAudit(out io.Writer) *Audit { return &Audit{out: out} }

// Record is an [interp.EngineConfig.Audit]. Past maxPerSecond in one shell, commands are only
// counted, unless they ran on the host.
func (a *Audit) Record(e interp.Event) {
	if e.Path == "" && a.count(e.Shell) > maxPerSecond {
		return
	}
	e.Args, e.Reason = shorten(e.Args), shorten([]string{e.Reason})[0]
	fields, _ := e.MarshalJSON()                                                             // strings and numbers cannot fail
	_, _ = a.out.Write(slices.Concat([]byte(`{"msg":"command",`), fields[1:], []byte("\n"))) // a Writer reports its own errors
}

func (a *Audit) count(shell string) int {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.counts == nil {
		a.counts = make(map[string]int)
		time.AfterFunc(time.Second, a.Flush)
	}
	a.counts[shell]++
	return a.counts[shell]
}

// Flush ends the second, with a line for each shell that had commands left out.
func (a *Audit) Flush() {
	a.mu.Lock()
	counts := a.counts
	a.counts = nil
	a.mu.Unlock()
	for shell, n := range counts {
		if n > maxPerSecond {
			fmt.Fprintf(a.out, `{"msg":"commands omitted","time":%q,"shell":%q,"count":%d}`+"\n",
				time.Now().UTC().Format(time.RFC3339Nano), shell, n-maxPerSecond)
		}
	}
}

// shorten keeps the first maxText bytes of args, and marks a cut with an ellipsis.
func shorten(args []string) []string {
	left := maxText
	for i, arg := range args {
		if len(arg) >= left {
			return append(args[:i:i], arg[:left]+"…")
		}
		left -= len(arg) + 1
	}
	return args
}
