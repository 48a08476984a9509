package kernel

import (
	"runtime"

	"github.com/nacre-sh/nacre/internal/size"
)

// Charge bills memory to the process until it ends. It does not return if that is over the limit.
func (p *Process) Charge(bytes int64) {
	p.reserve(p.run, bytes)
	p.kernel.mu.Lock()
	p.memory += bytes
	p.kernel.mu.Unlock()
}

// reserve bills memory to owner, on behalf of p. Where there is no room it stops the run that
// would hold the most, so that an earlier run's greedy job cannot starve the later ones.
func (p *Process) reserve(owner *Run, bytes int64) {
	k := p.kernel
	for {
		p.exitIfKilled()
		k.mu.Lock()
		if bytes <= k.config.Limits.Memory-k.memory {
			k.memory += bytes
			owner.memory += bytes
			k.mu.Unlock()
			p.chargeGovernor(owner, bytes)
			return
		}
		victim, most := p.run, p.run.memory+min(bytes, k.config.Limits.Memory)
		for _, r := range k.runs {
			if r.memory > most {
				victim, most = r, r.memory
			}
		}
		victim.stopLocked(k.outOfMemory())
		k.mu.Unlock()
		if victim == p.run {
			runtime.Goexit()
		}
		p.Await(victim.settled())
	}
}

// FailForMemory stops the run of a process that has asked for more memory than it could ever have.
func (p *Process) FailForMemory() { p.run.halt(p.kernel.outOfMemory()) }

func (k *Kernel) outOfMemory() Stop {
	return Stop{Cause: OverLimit, Message: "out of memory: the memory limit of " +
		size.Format(k.config.Limits.Memory) + " was reached; stream the data or work on less at once"}
}

func (k *Kernel) release(owner *Run, bytes int64) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.releaseLocked(owner, bytes)
}

func (k *Kernel) releaseLocked(owner *Run, bytes int64) {
	k.memory -= bytes
	owner.memory -= bytes
	if k.governor != nil {
		k.governor.Release(bytes)
	}
}
