package kernel

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/nacre-sh/nacre/internal/abi"
)

// image is a program that is ready to run, in a new process or in place of an old one.
type image struct {
	program  Program
	start    abi.Start
	dir      string
	files    *table
	newGroup bool
}

// prepare is the one path to a new program, for Spawn and Exec alike.
func (p *Process) prepare(cmd *abi.Command) (*image, error) {
	p.Checkpoint()
	img := &image{dir: p.dir, newGroup: cmd.NewGroup}
	img.start = abi.Start{Args: slices.Clone(cmd.Args), Env: slices.Clone(cmd.Env), Supervised: p.start.Supervised}
	var err error
	if cmd.Dir != "" {
		if img.dir, err = p.directory(cmd.Dir); err != nil {
			return nil, err
		}
	}
	if cmd.Fork {
		img.program, img.start.Program, img.start.Kind = p.program, p.start.Program, abi.StartFork
		img.start.Payload = slices.Clone(cmd.Payload)
		if len(cmd.Args) == 0 {
			img.start.Args = p.start.Args
		}
	} else if err = p.resolve(cmd, img); err != nil {
		return nil, err
	}
	if img.files, err = p.files.inherit(cmd.Files); err != nil {
		return nil, err
	}
	return img, nil
}

// Spawn implements [abi.Kernel].
func (p *Process) Spawn(cmd *abi.Command) (abi.PID, error) {
	img, err := p.prepare(cmd)
	if err != nil {
		return 0, err
	}
	child := newProcess(p.run, img.program, img.start)
	child.files, child.dir, child.umask = img.files, img.dir, p.umask
	pid, ok := p.adopt(child, img.newGroup)
	if !ok {
		child.files.closeAll()
		runtime.Goexit()
	}
	if cmd.Awaited {
		p.lendProcessor(child)
		child.runOnThread()
	} else {
		go child.main()
	}
	return pid, nil
}

// adopt numbers and registers a child. It fails only if p has been killed, or is now.
func (p *Process) adopt(child *Process, newGroup bool) (abi.PID, bool) {
	k := p.kernel
	k.mu.Lock()
	defer k.mu.Unlock()
	if limit := k.config.Limits.Processes; len(k.processes) >= limit {
		p.run.stopLocked(Stop{Cause: OverLimit, Message: "too many processes: the process limit of " +
			strconv.Itoa(limit) + " was reached; start fewer at once, or wait for some to end"})
	}
	if p.killed.Load() {
		return 0, false
	}
	if p.children == nil {
		p.children = new(family)
	}
	pid := k.nextPIDLocked()
	child.start.PID, child.start.Parent = pid, p.pid
	child.parent, child.group, child.ignored, child.detached = p.children, p.group, p.ignored, p.detached
	if newGroup {
		child.group = pid
	}
	p.children.live++
	k.registerLocked(child)
	return pid, true
}

func (k *Kernel) nextPIDLocked() abi.PID {
	for {
		if k.lastPID == math.MaxInt32 {
			k.lastPID = abi.ShellPID
		}
		if k.lastPID++; k.processes[k.lastPID] == nil {
			return k.lastPID
		}
	}
}

// Exec implements [abi.Kernel].
func (p *Process) Exec(cmd *abi.Command) error {
	if p.next != nil {
		return abi.EBUSY
	}
	img, err := p.prepare(cmd)
	p.next = img
	return err
}

// maxReplaced bounds the programs of one process whose status is still to come.
const maxReplaced = 16

// Conclude gives end the status of a program that is returning code, or has been killed. If it has
// called Exec, as env does, that is the status of the program that follows, and comes later.
func (p *Process) Conclude(code int, end func(status int)) {
	if p.next != nil && len(p.replaced) < maxReplaced {
		p.replaced = append(p.replaced, end)
		return
	}
	end(cmp.Or(p.KilledStatus(), code))
}

func (p *Process) concludeReplaced(code int) {
	for _, end := range slices.Backward(p.replaced) {
		end(cmp.Or(p.KilledStatus(), code))
	}
}

// become replaces the process's program, and gives back what the old one held.
func (p *Process) become(img *image) {
	p.files.closeAll()
	p.program, p.files, p.dir, p.next = img.program, img.files, img.dir, nil

	p.kernel.mu.Lock()
	defer p.kernel.mu.Unlock()
	img.start.PID, img.start.Parent = p.start.PID, p.start.Parent
	p.start = img.start
	if img.newGroup {
		p.group = p.pid
	}
	p.kernel.releaseLocked(p.run, p.memory)
	p.memory, p.caught, p.pending = 0, 0, 0
}
