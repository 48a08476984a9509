package wasm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/sys"

	"github.com/nacre-sh/nacre/internal/boundary"
	"github.com/nacre-sh/nacre/internal/postlink"
	"github.com/nacre-sh/nacre/internal/wasi"
)

// baseFootprint is what an instance costs before it grows: wazero's tables, and the pages of the
// image that a guest writes. The rest of the image is read-only data, which all instances share.
const baseFootprint = 2 << 20

// runExport is the entry point of a guest.
const runExport = "run"

// instance is an instance of a program, which runs one process at a time.
type instance struct {
	program *program
	module  api.Module
	ctx     context.Context // leads the imports back here
	globals []api.MutableGlobal
	memory  memory
	bytes   []byte // the memory as the guest now sees it
	// resetting makes the next Reallocate give the image back.
	resetting, keepPages bool

	run     *callStack
	session boundary.Session
	system  *wasi.System
	crash   crashLog
	params  [1]uint64

	// While a process runs:
	process Process
	stack   *callStack
	// stopped is why the host ended the call: a wasi.Exit, or a fault.
	stopped error
}

type instanceKey struct{}

func (p *program) newInstance() (*instance, error) {
	inst := &instance{program: p, memory: p.image.newMemory()}
	inst.ctx = context.WithValue(context.Background(), instanceKey{}, inst)
	inst.system = &wasi.System{Now: time.Now, Console: &inst.crash}
	var err error
	inst.module, err = p.runtime.InstantiateModule(experimental.WithMemoryAllocator(inst.ctx, inst), p.compiled,
		wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		inst.memory.free()
		return nil, err
	}
	for {
		g, ok := inst.module.ExportedGlobal(postlink.GlobalExport(len(inst.globals))).(api.MutableGlobal)
		if !ok {
			break
		}
		inst.globals = append(inst.globals, g)
	}
	inst.restoreGlobals()
	return inst, nil
}

func (inst *instance) restoreGlobals() {
	for i, value := range inst.program.bundle.Image.Globals {
		inst.globals[i].Set(value)
	}
}

// Allocate implements [experimental.MemoryAllocator].
func (inst *instance) Allocate(_, _ uint64) experimental.LinearMemory { return inst }

// Free implements [experimental.LinearMemory]. The memory is freed by close.
func (*instance) Free() {}

// Reallocate implements [experimental.LinearMemory]. The first size is the image's, whatever the
// module's own minimum is.
func (inst *instance) Reallocate(size uint64) []byte {
	switch {
	case inst.bytes == nil:
		inst.bytes = inst.memory.grow(int(inst.program.bundle.Image.Size))
	case inst.resetting:
		inst.bytes = inst.memory.reset(inst.keepPages)
	default:
		inst.process.Charge(int64(size) - int64(len(inst.bytes)))
		grown := inst.memory.grow(int(size))
		if grown == nil {
			return nil
		}
		inst.bytes = grown
	}
	return inst.bytes
}

// footprint is the host memory that a guest's instance can make resident without growing.
func (inst *instance) footprint() int64 {
	return baseFootprint + int64(len(inst.bytes)) - inst.program.bundle.Image.Size
}

// runGuest runs a process in one of nacre's own modules.
func (inst *instance) runGuest(p Process) (code int, err error) {
	p.Charge(inst.footprint())
	if inst.run == nil {
		if inst.run, err = newCallStack(inst.module, runExport); err != nil {
			return 0, err
		}
	}
	defer func() {
		inst.session.End()
		if inst.run.grown() {
			inst.run = nil
		}
	}()
	inst.params[0] = uint64(inst.session.Begin(p))
	if err := inst.call(p, inst.run, inst.params[:]); err != nil {
		return 0, inst.crash.explain(err)
	}
	return int(int32(inst.params[0])), nil
}

// call calls into the module on behalf of p. After an error the instance is in no state to go on.
func (inst *instance) call(p Process, stack *callStack, params []uint64) error {
	inst.process, inst.system.Process, inst.stack, inst.stopped = p, p, stack, nil
	defer func() { inst.process, inst.system.Process, inst.stack = nil, nil, nil }()
	err := stack.function.CallWithStack(inst.ctx, params)
	if err == nil || inst.stopped != nil {
		return inst.stopped
	}
	cause, _, _ := strings.Cut(err.Error(), "\n") // a stack trace follows
	if cause == ErrStackOverflow.Error() {
		return ErrStackOverflow
	}
	return errors.New(strings.Replace(cause, "wasm error:", "trap:", 1))
}

// stop ends the call from within an import.
func (inst *instance) stop(reason error) {
	inst.stopped = reason
	panic(sys.NewExitError(1)) // the one panic that wazero does not describe at length
}

// yield is where a guest that makes no call can be stopped, and where Go can preempt its goroutine.
func (inst *instance) yield() {
	inst.process.Checkpoint()
	if err := inst.stack.account(inst.process); err != nil {
		inst.stop(err)
	}
}

// recycle makes the instance a spare for any Pool, or else frees it.
func (inst *instance) recycle() {
	if !inst.spare() {
		inst.close()
	}
}

func (inst *instance) spare() bool {
	return inst.join(inst.program.ready, true) || inst.join(inst.program.spares, false)
}

// join resets the instance and adds it to idle, if there is room.
func (inst *instance) join(idle chan<- *instance, keepPages bool) bool {
	if len(idle) == cap(idle) || inst.bytes == nil || inst.reset(keepPages) != nil {
		return false
	}
	select {
	case idle <- inst:
		return true
	default:
		return false
	}
}

// reset puts the instance back in the state of the image. The post-link step has made sure that
// its tables cannot change.
func (inst *instance) reset(keepPages bool) error {
	// A memory cannot shrink, but wazero takes whatever the allocator gives it when it grows.
	inst.resetting, inst.keepPages = true, keepPages
	memory := inst.module.Memory()
	_, ok := memory.Grow(1)
	inst.resetting = false
	if size := int64(memory.Size()); !ok || size != inst.program.bundle.Image.Size {
		return fmt.Errorf("the memory has %d bytes after a reset", size)
	}
	inst.restoreGlobals()
	inst.run, inst.session, inst.crash = nil, boundary.Session{}, crashLog{}
	return nil
}

func (inst *instance) close() {
	_ = inst.module.Close(inst.ctx) // fails only to close files, and wazero has opened none
	inst.memory.free()
	inst.bytes = nil
}
