package kernel

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Program is the code of a process. It returns the exit code.
type Program func(p *Process) int

// Process is a running program, and its [abi.Kernel]. Its methods are for its own goroutine.
// Once it has been killed, they end that goroutine with runtime.Goexit, which no guest can catch.
type Process struct {
	kernel *Kernel
	run    *Run
	born   time.Time

	program Program
	next    *image // set by Exec
	files   *table
	dir     string
	umask   abi.Mode

	openBuiltins []func(status int)
	builtinDepth int
	replaced     []func(status int) // see Conclude

	killed    atomic.Bool
	done      chan struct{} // closed by a kill
	signalled chan struct{} // holds a token when a signal has been caught

	giveBackThread func(struct{}) bool // set while the process runs on its parent's thread

	pacer       Pacer       // nil without a Governor
	interrupted atomic.Bool // the next checkpoint must ask the pacer
	lender      *Process    // whose processor and thread the process began with

	// Guarded by Kernel.mu; the process itself may read start without it.
	start                    abi.Start
	pid, parentPID, group    abi.PID // start has the first two as they were before any fold
	parent, children         *family
	memory                   int64
	ignored, caught, pending abi.SignalSet
	status                   abi.Status
	handles                  []*Handle
	// A process that is detached, and whose program may be, is spared by its run's deadline.
	detached, mayDetach bool
	// doomed says that the run's stop killed it.
	doomed bool
}

var _ abi.Kernel = (*Process)(nil)

func newProcess(r *Run, program Program, start abi.Start) *Process {
	return &Process{
		kernel: r.kernel, run: r, born: time.Now(), program: program, start: start,
		done: make(chan struct{}), signalled: make(chan struct{}, 1),
	}
}

func (k *Kernel) registerLocked(p *Process) {
	p.pid, p.parentPID = p.start.PID, p.start.Parent
	k.processes[p.pid] = p
	p.run.live++
	k.running.Add(1)
}

// main runs the program, and then each that it names with Exec.
func (p *Process) main() {
	growStack(0)
	code := abi.ExitLimit
	p.startPacing()
	defer p.releaseProcessor()
	defer func() { p.exit(code) }()
	defer p.AwaitProcessor()
	defer p.containPanic()
	defer func() { p.concludeReplaced(code) }()
	defer p.endOpenBuiltins()
	for {
		p.Checkpoint()
		p.Charge(startSize(&p.start))
		code = p.program(p)
		if p.start.Kind == abi.StartRun && code&abi.Exited != 0 {
			p.run.exited = true
		}
		if p.next == nil {
			return
		}
		p.become(p.next)
	}
}

// containPanic, when deferred, turns a panic into the end of the run and not of the host.
func (p *Process) containPanic() {
	if fault := recover(); fault != nil {
		p.Fail(Crashed, fmt.Sprintf("%s: internal error: %v; please report it", p.start.Program, fault))
	}
}

// startSize is the host memory that s holds.
func startSize(s *abi.Start) int64 {
	const perString = 16
	size := len(s.Payload) + perString*(len(s.Args)+len(s.Env))
	for _, arg := range s.Args {
		size += len(arg)
	}
	for _, pair := range s.Env {
		size += len(pair)
	}
	return int64(size)
}

func (p *Process) exit(code int) {
	k := p.kernel
	keep := k.config.KeepDescriptors && p.handsOn()
	p.revokeHandles()
	if p.next != nil {
		p.next.files.closeAll()
	}
	if keep {
		p.files.closePrivate()
	} else {
		p.files.closeAll()
	}

	k.mu.Lock()
	defer k.mu.Unlock()
	if keep {
		k.kept = p.files
	}
	if !p.killed.Load() {
		p.status = abi.Status{Code: code & 0xff}
	}
	k.releaseLocked(p.run, p.memory)
	delete(k.processes, p.pid)
	if p.parent != nil {
		p.parent.buryLocked(p.pid, p.status)
		if parent := k.processes[p.parentPID]; parent != nil && parent.children == p.parent {
			parent.signalLocked(abi.SIGCHLD)
		}
	}
	p.run.leaveLocked(p)
	k.running.Done()
}

// Start returns what the process began with.
func (p *Process) Start() *abi.Start { return &p.start }

// Done is closed when the process is killed.
func (p *Process) Done() <-chan struct{} { return p.done }

// KilledBy returns the signal that killed the process, once Done is closed. It is 0 if the whole
// run was stopped, and closing then says whether that was because the Kernel closed.
func (p *Process) KilledBy() (sig abi.Signal, closing bool) {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	if p.doomed {
		return 0, p.kernel.closed
	}
	return p.status.Signal, false
}

// KilledStatus returns the status of a process that has been killed, and else 0.
func (p *Process) KilledStatus() int {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	return p.status.Code
}

// Checkpoint does not return if the process has been killed. Under a Governor it may wait for a processor.
func (p *Process) Checkpoint() {
	if p.giveBackThread != nil && time.Since(p.born) > borrowTime {
		p.leaveThread()
	}
	if p.killed.Load() || p.interrupted.Load() {
		p.proceed()
	}
}

// Await blocks until ready is closed. It does not return if the process is killed first.
func (p *Process) Await(ready <-chan struct{}) {
	select {
	case <-ready:
		return
	default:
	}
	p.rest()
	select {
	case <-ready:
		p.Checkpoint()
	case <-p.done:
		runtime.Goexit()
	}
}

// Fail stops the whole run. A process that cannot go on must not pass for one that has finished,
// which it would in a pipeline.
func (p *Process) Fail(cause Cause, message string) { p.run.halt(Stop{cause, message}) }

// Notify adds a notice to the run's outcome.
func (p *Process) Notify(kind NoticeKind, message string) {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	p.run.notifyLocked(Notice{kind, message})
}

// ReportUnsupported implements [abi.Kernel].
func (p *Process) ReportUnsupported(message string) {
	p.Checkpoint()
	p.Notify(Unsupported, message)
}

// SaveState implements [abi.Kernel].
func (p *Process) SaveState(state []byte) error {
	if p.start.Kind != abi.StartRun {
		return abi.EPERM
	}
	p.Charge(int64(len(state)))
	p.run.state = slices.Clone(state)
	return nil
}

// Sleep implements [abi.Kernel].
func (p *Process) Sleep(d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	p.rest()
	defer p.Checkpoint()
	for !p.hasPendingSignal() {
		select {
		case <-timer.C:
			return nil
		case <-p.signalled:
		case <-p.done:
			runtime.Goexit()
		}
	}
	return abi.EINTR
}

// Random implements [abi.Kernel].
func (p *Process) Random(b []byte) {
	for chunk := range slices.Chunk(b, maxTransfer) {
		p.Checkpoint()
		_, _ = rand.Read(chunk) // documented never to fail
	}
}

// ListProcesses implements [abi.Kernel].
func (p *Process) ListProcesses() []abi.ProcessInfo {
	p.Checkpoint()
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	list := make([]abi.ProcessInfo, 0, len(p.kernel.processes))
	for _, q := range p.kernel.processes {
		list = append(list, abi.ProcessInfo{
			PID: q.pid, Parent: q.parentPID, Group: q.group,
			Args: abridge(q.start.Args), Age: time.Since(q.born), Memory: q.memory,
		})
	}
	slices.SortFunc(list, func(a, b abi.ProcessInfo) int { return cmp.Compare(a.PID, b.PID) })
	return list
}

// abridge cuts a command line to the length that a list of processes shows.
func abridge(args []string) []string {
	room := 4096
	for i, arg := range args {
		if len(arg) >= room {
			return append(args[:i:i], arg[:room])
		}
		room -= len(arg) + 1
	}
	return args
}
