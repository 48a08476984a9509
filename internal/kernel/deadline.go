package kernel

import (
	"fmt"
	"time"
)

// alarm is the one timer for the deadlines of a Kernel's runs. It is left set when a run ends, so
// most runs find it due before they are. Setting a timer for each would wake a thread.
type alarm struct {
	timer *time.Timer
	due   time.Time // zero if it is not set
}

func (a *alarm) stop() {
	if a.timer != nil {
		a.timer.Stop()
	}
}

// setAlarmLocked makes the alarm ring no later than due.
func (k *Kernel) setAlarmLocked(due time.Time) {
	a := &k.alarm
	if !a.due.IsZero() && !due.Before(a.due) {
		return
	}
	if a.due = due; a.timer == nil {
		a.timer = time.AfterFunc(time.Until(due), k.stopOverdueRuns)
	} else {
		a.timer.Reset(time.Until(due))
	}
}

func (k *Kernel) stopOverdueRuns() {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.alarm.due = time.Time{}
	for _, r := range k.runs {
		switch {
		case r.deadline.IsZero() || r.loading > 0 || k.closed:
		case time.Until(r.deadline) > 0:
			k.setAlarmLocked(r.deadline)
		default:
			r.deadline = time.Time{}
			r.stopLocked(Stop{Cause: TimedOut, Message: fmt.Sprintf(
				"timed out: the time limit of %v has passed; do less in one run, or ask for a longer timeout", r.timeout)})
		}
	}
}

// AwaitModule is Await for a module that is loading, with the run's clock stopped. A first compile
// takes seconds, and a short-lived host process that timed out on it would never fill the cache.
func (p *Process) AwaitModule(ready <-chan struct{}) {
	select {
	case <-ready:
	default:
		p.run.stopClock()
		defer p.run.startClock()
		p.Await(ready)
	}
}

func (r *Run) stopClock() {
	r.kernel.mu.Lock()
	defer r.kernel.mu.Unlock()
	if r.loading++; r.loading == 1 {
		r.loadingSince = time.Now()
	}
}

func (r *Run) startClock() {
	k := r.kernel
	k.mu.Lock()
	defer k.mu.Unlock()
	if r.loading--; r.loading == 0 && !r.deadline.IsZero() && !k.closed {
		r.deadline = r.deadline.Add(time.Since(r.loadingSince))
		k.setAlarmLocked(r.deadline)
	}
}
