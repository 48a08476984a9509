package kernel

import (
	"runtime"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
)

// maxUncollected bounds the statuses kept for a parent that never waits. The oldest go first.
const maxUncollected = 4096

// family is a process's children. It is guarded by Kernel.mu.
type family struct {
	live    int
	ended   []endedChild
	changed event
}

type endedChild struct {
	pid    abi.PID
	status abi.Status
}

func (f *family) buryLocked(pid abi.PID, status abi.Status) {
	if len(f.ended) == maxUncollected {
		f.ended = f.ended[1:]
	}
	f.live--
	f.ended = append(f.ended, endedChild{pid, status})
	f.changed.fire()
}

// Wait implements [abi.Kernel].
func (p *Process) Wait(pid abi.PID, flags abi.WaitFlags) (abi.PID, abi.Status, error) {
	for {
		p.Checkpoint()
		child, changed, err := p.collect(pid)
		switch {
		case changed == nil || flags&abi.WaitNoHang != 0:
			return child.pid, child.status, err
		case flags&abi.WaitInterruptible != 0 && p.hasPendingSignal():
			return 0, abi.Status{}, abi.EINTR
		}
		p.rest()
		select {
		case <-changed:
		case <-p.signalled:
		case <-p.done:
			runtime.Goexit()
		}
	}
}

// collect takes a child that has ended, or returns a channel that tells when to try again.
func (p *Process) collect(pid abi.PID) (endedChild, <-chan struct{}, error) {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	f := p.children
	if f == nil {
		return endedChild{}, nil, abi.ECHILD
	}
	for i, child := range f.ended {
		if child.pid == pid || pid == abi.AnyChild {
			f.ended = slices.Delete(f.ended, i, i+1)
			return child, nil, nil
		}
	}
	if child := p.kernel.processes[pid]; child != nil && child.parent == f || pid == abi.AnyChild && f.live > 0 {
		return endedChild{}, f.changed.next(), nil
	}
	return endedChild{}, nil, abi.ECHILD
}
