package kernel

import (
	"runtime"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
)

func spawnAwaited(p *Process, name string, files ...abi.Redirect) abi.PID {
	return must(p.Spawn(&abi.Command{Args: []string{name}, Files: files, Awaited: true}))
}

// Each child would keep its parent from killing it, if it kept the thread.
func TestAnAwaitedChildGivesItsParentsThreadBack(t *testing.T) {
	children := programs{
		"sleep": forever,
		"spin": func(p *Process) int {
			for {
				p.Checkpoint()
			}
		},
		"read": func(p *Process) int { return len(readAll(p, abi.Stdin, 1)) },
		"poll": func(p *Process) int { must(p.Poll(abi.Stdin, time.Hour)); return 0 },
		"write": func(p *Process) int {
			_, w := pipeOf(p)
			return must(p.Write(w, make([]byte, 2*pipeSize)))
		},
		"native": func(p *Process) int {
			p.Handles()
			<-p.Done()
			return 0
		},
		"wait": func(p *Process) int { return wait(p, spawnAwaited(p, "sleep")).Code },
	}
	for name := range children {
		t.Run(name, func(t *testing.T) {
			var status abi.Status
			runWell(t, newKernel(t, roomy, children), func(p *Process) {
				r, _ := pipeOf(p)
				pid := spawnAwaited(p, name, abi.Redirect{To: abi.Stdin, From: r})
				check(p.Kill(pid, abi.SIGTERM))
				status = wait(p, pid)
			})
			if status.Signal != abi.SIGTERM {
				t.Errorf("status %v, want SIGTERM", status)
			}
		})
	}
}

func TestAnAwaitedChildsDeathSparesItsParent(t *testing.T) {
	k := newKernel(t, roomy, programs{"die": func(p *Process) int {
		check(p.Kill(p.Start().PID, abi.SIGKILL))
		return 0
	}})
	runtime.LockOSThread() // a coroutine could not leave such a thread, so none may start on the caller's
	defer runtime.UnlockOSThread()
	var status abi.Status
	runWell(t, k, func(p *Process) { status = wait(p, spawnAwaited(p, "die")) })
	if status.Signal != abi.SIGKILL {
		t.Errorf("status %v, want SIGKILL", status)
	}
}
