//go:build linux || darwin

package hostexec

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/host"
)

const (
	// grace is how long a program has between SIGTERM and SIGKILL.
	grace = time.Second
	// lastWait is how long SIGKILL may take. A process stuck in the kernel is then left behind.
	lastWait = 500 * time.Millisecond
)

// child is a program that has started.
type child struct {
	// leader is the process that was started, and group the process group of the program itself.
	// They differ under bubblewrap.
	leader, group int
	status        chan int // receives one value
}

func run(ctx context.Context, c *host.Command) (int, error) {
	pipes, err := connect(c)
	if err != nil {
		return 0, err
	}
	program, err := start(c, pipes.childFiles)
	if err != nil {
		pipes.abandon()
		return 0, err
	}
	pipes.pump()
	defer pipes.finish()
	select {
	case status := <-program.status:
		program.kill()
		return status, nil
	case <-ctx.Done():
		if c.Backend == host.Unconfined && errors.Is(context.Cause(ctx), host.Abandoned{}) {
			return 0, nil
		}
		return program.stop(firstSignal(ctx)), nil
	}
}

func firstSignal(ctx context.Context) syscall.Signal {
	if sig, ok := errors.AsType[host.Signalled](context.Cause(ctx)); ok {
		// The sandbox numbers its signals as Linux does, so go by the name.
		if n := unix.SignalNum("SIG" + abi.Signal(sig).String()); n != 0 {
			return n
		}
	}
	return syscall.SIGTERM
}

func (c *child) stop(first syscall.Signal) int {
	_ = syscall.Kill(-c.group, first) // fails only if the group is gone
	select {
	case status := <-c.status:
		c.kill()
		return status
	case <-time.After(grace):
	}
	c.kill()
	select {
	case status := <-c.status:
		return status
	case <-time.After(lastWait):
		return 128 + int(syscall.SIGKILL)
	}
}

// kill ends whatever is left of the program.
func (c *child) kill() {
	_ = syscall.Kill(-c.group, syscall.SIGKILL)
	if c.leader != c.group {
		_ = syscall.Kill(-c.leader, syscall.SIGKILL)
	}
}

// spawn starts a process in a session of its own, which also takes the caller's terminal from it.
func spawn(path string, args, env []string, dir string, files []*os.File, streams []host.Stream) (*os.Process, error) {
	attributes := &syscall.SysProcAttr{Setsid: true}
	if fd := terminalOf(streams); fd >= 0 {
		attributes.Setctty, attributes.Ctty = true, fd
	}
	// A nil environment would stand for the caller's own.
	return os.StartProcess(path, args, &os.ProcAttr{Dir: dir, Env: append([]string{}, env...), Files: files, Sys: attributes})
}

// terminalOf returns the first descriptor that is on the terminal, or -1.
func terminalOf(streams []host.Stream) int {
	return slices.IndexFunc(streams, func(s host.Stream) bool { return s.Terminal })
}

func newChild(process *os.Process) *child {
	return &child{leader: process.Pid, group: process.Pid, status: make(chan int, 1)}
}

// reap waits for process and reports its status.
func (c *child) reap(process *os.Process) {
	state, err := process.Wait()
	if err != nil { // the embedder collects every child, or ignores SIGCHLD
		c.status <- abi.ExitLimit
		return
	}
	status := state.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		c.status <- 128 + int(status.Signal())
		return
	}
	c.status <- status.ExitStatus()
}

// startPlain starts a program that sees the host's own paths.
func startPlain(c *host.Command, files []*os.File) (*child, error) {
	process, err := spawnTranslated(c, closingTheRest(files))
	if err != nil {
		return nil, err
	}
	program := newChild(process)
	go program.reap(process)
	return program, nil
}

func spawnTranslated(c *host.Command, files []*os.File) (*os.Process, error) {
	dir, _ := c.Mounts.HostPath(c.Dir)
	args := commandLine(c, translateArgs(c.Mounts, c.Args[1:]))
	return spawn(args[0], args, translateEnv(c.Mounts, c.Env), dir, files, c.Streams)
}

// commandLine returns the program's path and args, behind a shell that sets any limits and umask.
// Go cannot set them between fork and exec, and afterwards the program may already have forked.
func commandLine(c *host.Command, args []string) []string {
	script := ""
	for _, limit := range []struct {
		flag        string
		value, unit int64
	}{
		{"-t", int64(c.Limits.CPU), int64(time.Second)},
		{"-d", c.Limits.Memory, 1024},
		{"-f", c.Limits.FileBytes, 512},
		{"-n", int64(c.Limits.Descriptors), 1},
	} {
		if limit.value > 0 {
			script += fmt.Sprintf("ulimit %s %d && ", limit.flag, (limit.value-1)/limit.unit+1)
		}
	}
	if script != "" {
		script += "ulimit -c 0 && "
	}
	if c.Umask != nil {
		script += fmt.Sprintf("umask %03o && ", uint32(*c.Umask))
	}
	line := append([]string{c.Path}, args...)
	if script == "" {
		return line
	}
	return append([]string{"/bin/sh", "-c", script + `exec "$@"`, "nacre"}, line...)
}
