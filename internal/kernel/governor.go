package kernel

import "runtime"

// Governor shares a machine's memory and processors among many Kernels. A Kernel needs none.
type Governor interface {
	// Charge bills memory that the Kernel's own limit allows. A Stop ends the run before the memory
	// is used; Release follows all the same. Charge may call [Kernel.StopRuns] on any Kernel.
	Charge(bytes int64) *Stop
	// Release gives memory back. It must not use a Kernel.
	Release(bytes int64)
	// NewPacer is called as a process starts. Any goroutine may call interrupt, which never blocks,
	// to make the process call Proceed at its next checkpoint.
	NewPacer(interrupt func()) Pacer
}

// Pacer says when one process may use a processor. Only that process calls it. A process can also
// block without a word, in the caller's writer or on a host program, so a Pacer must not rely on Rest.
type Pacer interface {
	// Proceed returns when the process may compute, or as soon as killed is closed.
	Proceed(killed <-chan struct{})
	// Finish returns when a process that has been killed may clear up. It goes ahead of its Kernel's others.
	Finish()
	// Rest says that the process is about to block or end.
	Rest()
	// HandTo is Rest, except that a processor that the process holds passes to a resting one of the
	// same Kernel, which takes over its thread. It reports whether one did.
	HandTo(next Pacer) bool
}

// Govern puts the Kernel under g. It must come before the first run.
func (k *Kernel) Govern(g Governor) { k.governor = g }

// StopRuns ends every run, with its background jobs. It does not wait for them.
func (k *Kernel) StopRuns(stop Stop) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, r := range k.runs {
		r.stopLocked(stop)
	}
}

// startPacing makes the first checkpoint wait for a processor.
func (p *Process) startPacing() {
	if g := p.kernel.governor; g != nil && p.pacer == nil {
		p.pacer = g.NewPacer(func() { p.interrupted.Store(true) })
		p.interrupted.Store(true)
	}
}

// rest goes before every wait for another process.
func (p *Process) rest() {
	p.releaseProcessor()
	p.leaveThread()
}

// releaseProcessor gives up the processor until the next checkpoint.
func (p *Process) releaseProcessor() {
	switch {
	case p.pacer == nil:
	case p.giveBackThread != nil:
		p.handProcessorTo(p.lender)
	default:
		p.pacer.Rest()
		p.interrupted.Store(true)
	}
}

// lendProcessor lets a child that is to run on p's thread have p's processor too.
func (p *Process) lendProcessor(child *Process) {
	if p.pacer != nil {
		child.lender = p
		child.startPacing()
		p.handProcessorTo(child)
	}
}

func (p *Process) handProcessorTo(next *Process) {
	next.interrupted.Store(false)
	if !p.pacer.HandTo(next.pacer) {
		next.interrupted.Store(true)
	}
	p.interrupted.Store(true)
}

// proceed is the rare part of Checkpoint.
func (p *Process) proceed() {
	p.exitIfKilled()
	p.interrupted.Store(false)
	p.pacer.Proceed(p.done)
	p.exitIfKilled()
}

// AwaitProcessor goes before a killed process clears up. Hundreds can be killed at once, and would
// otherwise take every processor from the Governor's other Kernels.
func (p *Process) AwaitProcessor() {
	if p.pacer != nil && p.killed.Load() {
		p.pacer.Finish()
	}
}

// exitIfKilled is a checkpoint that never waits, for a caller that may hold a lock.
func (p *Process) exitIfKilled() {
	if p.killed.Load() {
		runtime.Goexit()
	}
}

// chargeGovernor bills the Governor for what owner has just reserved, and ends p's run if that refuses.
func (p *Process) chargeGovernor(owner *Run, bytes int64) {
	if g := p.kernel.governor; g != nil {
		if stop := g.Charge(bytes); stop != nil {
			p.kernel.release(owner, bytes)
			p.run.halt(*stop)
			runtime.Goexit()
		}
	}
}
