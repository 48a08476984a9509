package kernel

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
)

// ErrClosed is the error of a run on a closed Kernel.
var ErrClosed = errors.New("the shell is closed")

// RunConfig describes a run: a first process and everything that it starts.
type RunConfig struct {
	Launcher Launcher
	Program  Program
	Start    abi.Start     // the kernel fills in the numbers and the kind
	Dir      string        // absolute and free of links
	Timeout  time.Duration // zero for none

	// Apart gives the first process a number and a family of its own, and no kept descriptors.
	Apart bool
	// Fold, when it is closed, sets the run apart as it goes. Folded is then called, within Run.
	Fold   <-chan struct{}
	Folded func()

	Stdin io.Reader // nil for none
	// Stdout and Stderr are written one call at a time, and not after the run has returned.
	// An error that is a *Stop ends the run; any other closes the stream like a pipe.
	Stdout, Stderr io.Writer
}

// Outcome is how a run's foreground ended.
type Outcome struct {
	Status  abi.Status
	Stop    *Stop  // nil unless the kernel ended the run
	State   []byte // nil unless it was saved and the first process then ended by itself
	Exited  bool   // see abi.Exited
	Notices []Notice
}

// Cause is why the kernel ended a run.
type Cause uint8

// The causes.
const (
	TimedOut Cause = iota
	OverLimit
	Crashed
	Forbidden
	Cancelled
)

// Stop is a cause and its explanation, which names a way forward.
type Stop struct {
	Cause   Cause
	Message string
}

func (s *Stop) Error() string { return s.Message }

// NoticeKind classifies a Notice.
type NoticeKind uint8

// The kinds of notice.
const (
	Refused NoticeKind = iota
	Unsupported
	NotFound
	LimitReached
)

// Notice is something that the caller should learn even if the script hid it.
type Notice struct {
	Kind    NoticeKind
	Message string
}

const (
	maxNotices      = 32
	maxNoticeLength = 512
)

// Run is a script's processes, which share a deadline and are stopped together.
type Run struct {
	kernel   *Kernel
	launcher Launcher
	console  *console
	first    *Process
	timeout  time.Duration
	state    []byte // the first process's alone
	exited   bool   // likewise

	// Guarded by Kernel.mu.
	deadline     time.Time // zero without a timeout, and once it has passed
	loading      int       // processes that wait for a module, and so hold off the deadline
	loadingSince time.Time
	ending       bool // the first process is handing on its descriptors
	live, doomed int  // processes
	lastDoomed   event
	memory       int64
	stop         *Stop
	notices      []Notice
}

// Run runs a first process to its end. Its background processes go on until they end, the timeout
// passes or the Kernel closes. Calls that are not apart must take turns.
func (k *Kernel) Run(ctx context.Context, config RunConfig) (Outcome, error) {
	r := &Run{kernel: k, launcher: config.Launcher, timeout: config.Timeout}
	r.console = newConsole(r, config)
	defer r.console.detach()

	first := newProcess(r, config.Program, config.Start)
	first.start.Parent, first.start.Kind, first.dir, first.umask = 1, abi.StartRun, config.Dir, DefaultUmask
	r.first = first

	k.mu.Lock()
	if k.closed {
		k.mu.Unlock()
		return Outcome{}, ErrClosed
	}
	var kept *table
	if config.Apart {
		first.start.PID = k.nextPIDLocked()
	} else {
		first.start.PID, first.children = abi.ShellPID, k.shellFamily
		kept, k.kept = k.kept, nil
	}
	first.group, first.files = first.start.PID, r.console.descriptors(kept)
	k.runs = append(k.runs, r)
	if config.Timeout > 0 {
		r.deadline = first.born.Add(config.Timeout)
		k.setAlarmLocked(r.deadline)
	}
	k.registerLocked(first)
	k.mu.Unlock()

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		first.main()
	}()
	for cancelled, fold := ctx.Done(), config.Fold; ; {
		select {
		case <-ended:
			return r.outcome(first), nil
		case <-cancelled:
			cancelled = nil
			r.halt(Stop{Cause: Cancelled, Message: "the run was cancelled"})
		case <-fold:
			if fold = nil; r.setApart() {
				config.Folded()
			}
		}
	}
}

func (r *Run) outcome(first *Process) Outcome {
	r.kernel.mu.Lock()
	o := Outcome{Status: first.status, Stop: r.stop, Exited: r.exited, Notices: slices.Clone(r.notices)}
	r.kernel.mu.Unlock()
	switch {
	case o.Stop != nil:
		<-r.settled() // so that the next run finds the limits free
	case o.Status.Signal == 0:
		o.State = r.state
	}
	r.state = nil
	return o
}

// halt kills all of the run's processes. The first reason stands.
func (r *Run) halt(stop Stop) {
	r.kernel.mu.Lock()
	defer r.kernel.mu.Unlock()
	r.stopLocked(stop)
}

func (r *Run) stopLocked(stop Stop) {
	if r.stop == nil && r.live > 0 {
		r.stop = &stop
	}
	for _, p := range r.kernel.processes {
		spared := stop.Cause == TimedOut && p.detachedLocked()
		if p.run == r && !p.doomed && !spared {
			p.doomed = true
			r.doomed++
			p.killLocked(abi.SIGKILL)
		}
	}
}

// settled returns a channel that is closed when the processes that a stop killed have all ended.
func (r *Run) settled() <-chan struct{} {
	r.kernel.mu.Lock()
	defer r.kernel.mu.Unlock()
	done := r.lastDoomed.next()
	if r.doomed == 0 {
		r.lastDoomed.fire()
	}
	return done
}

// leaveLocked notes that one of the run's processes has ended.
func (r *Run) leaveLocked(p *Process) {
	if p.doomed {
		if r.doomed--; r.doomed == 0 {
			r.lastDoomed.fire()
		}
	}
	if r.live--; r.live > 0 {
		return
	}
	r.kernel.runs = slices.DeleteFunc(r.kernel.runs, func(other *Run) bool { return other == r })
}

func (r *Run) notifyLocked(n Notice) {
	if len(n.Message) > maxNoticeLength {
		n.Message = strings.ToValidUTF8(n.Message[:maxNoticeLength], "") + "…"
	}
	switch {
	case slices.Contains(r.notices, n):
	case len(r.notices) < maxNotices:
		r.notices = append(r.notices, n)
	case len(r.notices) == maxNotices:
		r.notices = append(r.notices, Notice{n.Kind, "further notices were left out"})
	}
}
