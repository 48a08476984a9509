package kernel

import "github.com/nacre-sh/nacre/internal/abi"

// setApart gives the first process a number of its own, and so frees ShellPID for the next run.
// It keeps the family, since it may be waiting for any member. It fails if the run is apart or ending.
func (r *Run) setApart() bool {
	k := r.kernel
	k.mu.Lock()
	defer k.mu.Unlock()
	if r.ending || k.processes[abi.ShellPID] != r.first {
		return false
	}
	pid := k.nextPIDLocked()
	delete(k.processes, abi.ShellPID)
	k.processes[pid], r.first.pid, k.shellFamily = r.first, pid, new(family)
	for _, p := range k.processes {
		if p.parent == r.first.children {
			p.parentPID = pid
		}
		if p.run == r && p.group == abi.ShellPID {
			p.group = pid
		}
	}
	return true
}

// meantLocked returns the process or group that one of the run's processes means by pid. A shell
// that was copied or folded still has ShellPID for $$, and must not signal another run by it.
func (r *Run) meantLocked(pid abi.PID) abi.PID {
	switch pid {
	case abi.ShellPID:
		return r.first.pid
	case -abi.ShellPID:
		return -r.first.pid
	}
	return pid
}

// handsOn reports whether p, which is ending, leaves its descriptors to the next run.
// If so, its run can no longer be set apart.
func (p *Process) handsOn() bool {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	if p.pid != abi.ShellPID {
		return false
	}
	p.run.ending = true
	return true
}
