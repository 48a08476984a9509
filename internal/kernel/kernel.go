// Package kernel is the small Unix inside a Shell: processes, descriptors, pipes, signals and the
// limits on them. It trusts no program that it runs. Each process has a goroutine, and its calls block.
package kernel

import (
	"sync"
	"sync/atomic"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// Config is what a Kernel runs on.
type Config struct {
	Tree   fsys.Tree
	Limits Limits
	// KeepDescriptors hands the descriptors of a run's first process on to the next run's.
	KeepDescriptors bool
}

// Limits bound what all of a Kernel's processes hold together.
type Limits struct {
	Memory      int64
	Processes   int
	Descriptors int
}

// Kernel holds the processes of one Shell.
type Kernel struct {
	config    Config
	governor  Governor // nil for none
	openFiles atomic.Int64
	lastInode atomic.Uint64
	running   sync.WaitGroup

	// mu guards the fields below, and those of runs, processes and families that say so.
	mu          sync.Mutex
	processes   map[abi.PID]*Process
	runs        []*Run // those with a live process
	lastPID     abi.PID
	memory      int64
	shellFamily *family // the children of ShellPID, which outlive each run
	kept        *table  // under KeepDescriptors
	alarm       alarm
	closed      bool
}

// New returns a Kernel with no process.
func New(config Config) *Kernel {
	return &Kernel{config: config, processes: make(map[abi.PID]*Process), lastPID: 99, shellFamily: new(family)}
}

// Close kills every process and waits until all are gone.
func (k *Kernel) Close() {
	k.mu.Lock()
	k.closed = true
	k.alarm.stop()
	for _, r := range k.runs {
		r.stopLocked(Stop{Cause: Cancelled, Message: "the shell was closed"})
	}
	k.mu.Unlock()
	k.running.Wait()
	if k.kept != nil {
		k.kept.closeAll()
		k.kept = nil
	}
}

// Busy reports whether any process is alive.
func (k *Kernel) Busy() bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return len(k.runs) > 0
}

// Notify adds a notice to the latest run that is still going.
func (k *Kernel) Notify(n Notice) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.runs) > 0 {
		k.runs[len(k.runs)-1].notifyLocked(n)
	}
}

// event lets goroutines wait, in a select, for a change that happens under some lock.
// Both methods need that lock.
type event struct{ waiting chan struct{} }

// next returns a channel that the next fire closes.
func (e *event) next() <-chan struct{} {
	if e.waiting == nil {
		e.waiting = make(chan struct{})
	}
	return e.waiting
}

func (e *event) fire() {
	if e.waiting != nil {
		close(e.waiting)
		e.waiting = nil
	}
}
