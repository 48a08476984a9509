package kernel

import (
	"iter"
	"time"
)

// borrowTime is how long a process may keep its parent's thread. It is enough for most commands,
// and bounds how late the other stages of a pipeline start.
const borrowTime = time.Millisecond

// runOnThread runs the process as a coroutine of the caller, and returns once it has ended, is about
// to block, or has used up borrowTime. Any rest then runs beside the caller.
//
// That is one of the orders in which two processes may run anyway. It wakes no other thread and
// keeps the work in one processor's cache, and the stages of a short pipeline share one instance.
func (p *Process) runOnThread() {
	resume, _ := iter.Pull(func(giveBack func(struct{}) bool) {
		p.giveBackThread = giveBack
		returned := false
		defer func() {
			if !returned {
				p.leaveThread() // since a coroutine passes runtime.Goexit on to whoever resumed it
			}
		}()
		p.main()
		returned = true
	})
	if _, unfinished := resume(); unfinished {
		go resume()
	}
}

// leaveThread gives back the parent's thread, if the process has it, and goes on without.
func (p *Process) leaveThread() {
	if giveBack := p.giveBackThread; giveBack != nil {
		p.giveBackThread = nil
		giveBack(struct{}{})
	}
}

// growStack gives a new goroutine the stack that a guest's calls need. Growing it in steps, under
// their frames, would take longer than many a command.
//
//go:noinline
func growStack(at int) byte {
	if at == 0 {
		return 0 // the frame is there, and need not be cleared
	}
	var room [8 << 10]byte
	return room[at]
}
