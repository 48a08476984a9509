package wasm

import (
	"context"
	"errors"
	"fmt"

	"github.com/nacre-sh/nacre/internal/postlink"
	"github.com/nacre-sh/nacre/internal/wasi"
)

const (
	commandExport = "_start"
	// foreignName is what the cache and Config.Progress call any module that is not nacre's own.
	foreignName = "wasi"
)

// WASIProgram is a compiled command module of WASI preview 1. It lasts as long as its Runtime.
type WASIProgram struct {
	runtime *Runtime
	program *program
}

// CompileWASI prepares a module that nacre did not build, and does not trust.
func (r *Runtime) CompileWASI(ctx context.Context, binary []byte) (*WASIProgram, error) {
	b, err := postlink.Foreign(binary)
	if err != nil {
		return nil, fmt.Errorf("cannot load the module: %w", err)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.ctx, cancel)()
	p, err := r.addProgram(ctx, foreignName, b, foreignImports)
	if err != nil {
		return nil, err
	}
	if !r.enter() {
		return nil, ErrClosed
	}
	defer r.leave()
	start := p.compiled.ExportedFunctions()[commandExport]
	if start == nil || len(start.ParamTypes()) > 0 || len(start.ResultTypes()) > 0 {
		return nil, errors.New("the module is not a WASI command: it has no " + commandExport)
	}
	return &WASIProgram{r, p}, nil
}

// Run runs the program as the process p, in a new instance. Its results are those of [Pool.Run].
func (w *WASIProgram) Run(p Process) (code int, err error) {
	if !w.runtime.enter() {
		return 0, ErrClosed
	}
	defer w.runtime.leave()
	p.Charge(baseFootprint + w.program.bundle.Image.Size)
	inst, err := w.program.freshInstance()
	if err != nil {
		return 0, err
	}
	defer inst.close()
	inst.system = wasi.NewSystem(p)
	for _, export := range []string{postlink.StartExport, commandExport} {
		if inst.module.ExportedFunction(export) == nil {
			continue
		}
		stack, err := newCallStack(inst.module, export)
		if err == nil {
			err = inst.call(p, stack, nil)
		}
		if exit, ok := errors.AsType[wasi.Exit](err); ok {
			return int(exit), nil
		}
		if err != nil {
			return 0, err
		}
	}
	return 0, nil
}
