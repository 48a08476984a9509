package kernel

import "github.com/nacre-sh/nacre/internal/abi"

const (
	// harmless are the signals that do nothing unless they are caught.
	harmless abi.SignalSet = 1<<abi.SIGCHLD | 1<<abi.SIGCONT | 1<<abi.SIGURG | 1<<abi.SIGWINCH
	// suspending are those that would suspend a process, which the kernel cannot do.
	suspending abi.SignalSet = 1<<abi.SIGSTOP | 1<<abi.SIGTSTP | 1<<abi.SIGTTIN | 1<<abi.SIGTTOU
)

// Kill implements [abi.Kernel].
func (p *Process) Kill(pid abi.PID, sig abi.Signal) error {
	p.Checkpoint()
	if sig > abi.MaxSignal {
		return abi.EINVAL
	}
	if suspending.Has(sig) {
		p.Notify(Unsupported, "signal "+sig.String()+" is not supported in nacre; end the process and start it again")
		return abi.ENOTSUP
	}
	found := p.signalAll(pid, sig)
	p.Checkpoint()
	if !found {
		return abi.ESRCH
	}
	return nil
}

func (p *Process) signalAll(pid abi.PID, sig abi.Signal) (found bool) {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	if pid == 0 {
		pid = -p.group
	}
	pid = p.run.meantLocked(pid)
	for _, target := range p.kernel.processes {
		if target.pid == pid || target.group == -pid {
			found = true
			target.signalLocked(sig)
		}
	}
	return found
}

func (p *Process) signalLocked(sig abi.Signal) {
	switch {
	case sig == 0 || p.ignored.Has(sig):
	case p.caught.Has(sig):
		p.pending = p.pending.With(sig)
		select {
		case p.signalled <- struct{}{}:
		default:
		}
	case !harmless.Has(sig):
		p.killLocked(sig)
	}
}

func (p *Process) killLocked(sig abi.Signal) {
	if !p.killed.Swap(true) {
		p.status = abi.Status{Code: 128 + int(sig), Signal: sig}
		close(p.done)
		for _, h := range p.handles {
			if p.doomed || !h.lingers {
				h.proxy.killLocked(sig)
			}
		}
	}
}

// Detach implements [abi.Kernel].
func (p *Process) Detach(pid abi.PID) error {
	p.Checkpoint()
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	if p.kernel.processes[pid] == nil {
		return abi.ESRCH
	}
	for _, q := range p.kernel.processes {
		if q.pid == pid || q.parentPID == pid {
			q.detached = true
		}
	}
	return nil
}

// AllowDetach lets the process outlast its run's deadline if it is, or comes to be, detached.
func (p *Process) AllowDetach() {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	p.mayDetach = true
}

// Detached reports whether the process is free of its run's deadline.
func (p *Process) Detached() bool {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	return p.detachedLocked()
}

func (p *Process) detachedLocked() bool {
	return p.detached && p.mayDetach && p != p.run.first
}

// HandleSignal implements [abi.Kernel].
func (p *Process) HandleSignal(sig abi.Signal, action abi.SignalAction) error {
	p.Checkpoint()
	if sig == 0 || sig > abi.MaxSignal || sig == abi.SIGKILL || sig == abi.SIGSTOP || action > abi.SignalCatch {
		return abi.EINVAL
	}
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	p.ignored, p.caught = p.ignored.Without(sig), p.caught.Without(sig)
	switch action {
	case abi.SignalIgnore:
		p.ignored = p.ignored.With(sig)
	case abi.SignalCatch:
		p.caught = p.caught.With(sig)
	}
	return nil
}

// TakeSignals implements [abi.Kernel].
func (p *Process) TakeSignals() abi.SignalSet {
	p.Checkpoint()
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	taken := p.pending
	p.pending = 0
	return taken
}

func (p *Process) hasPendingSignal() bool {
	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	return p.pending != 0
}
