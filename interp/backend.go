//go:build !native

package interp

import (
	"context"
	"errors"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/wasm"
)

// backend runs the guests as WebAssembly.
type backend struct {
	runtime *wasm.Runtime
	loading sync.WaitGroup
}

// newBackend starts to load the first modules side by side.
func newBackend(cacheDir string, onCompile func(string, bool), first []*guest.Module) (*backend, error) {
	runtime, err := wasm.NewRuntime(wasm.Config{CacheDir: cacheDir, Progress: onCompile})
	if err != nil {
		return nil, err
	}
	b := &backend{runtime: runtime}
	// The first run that needs a module meets any error again.
	b.loading.Go(func() { _ = runtime.Warm(context.Background(), first...) })
	return b, nil
}

func (b *backend) warm(ctx context.Context, modules []*guest.Module) error {
	return b.runtime.Warm(ctx, modules...)
}

func (b *backend) limitWarm(bytes int64) { b.runtime.LimitWarm(bytes) }

func (b *backend) close() error {
	defer b.loading.Wait()
	return b.runtime.Close()
}

func (b *backend) compileWASI(ctx context.Context, module []byte) (kernel.Program, error) {
	program, err := b.runtime.CompileWASI(ctx, module)
	return func(p *kernel.Process) int {
		code, err := program.Run(p)
		if err == nil || errors.Is(err, wasm.ErrStackOverflow) || errors.Is(err, wasm.ErrOutOfMemory) {
			failOn(p, err)
			return code
		}
		_, _ = p.Write(abi.Stderr, []byte(p.Start().Program+": "+err.Error()+"\n")) // the status tells too
		return 128 + int(abi.SIGABRT)
	}, err
}

// pool holds the instances of one Shell.
type pool struct{ instances *wasm.Pool }

func (b *backend) newPool() *pool { return &pool{b.runtime.NewPool()} }

func (o *pool) close() { o.instances.Close() }

func (o *pool) program(module *guest.Module) kernel.Program {
	return func(p *kernel.Process) int {
		code, err := o.instances.Run(module, p)
		failOn(p, err)
		return code
	}
}

// failOn stops the run if a guest could not go on.
func failOn(p *kernel.Process, err error) {
	switch name := p.Start().Program; {
	case err == nil:
	case errors.Is(err, wasm.ErrStackOverflow):
		p.Fail(kernel.OverLimit, name+": stack overflow: the stack limit was reached; look for endless recursion, or nest less deeply")
	case errors.Is(err, wasm.ErrOutOfMemory):
		p.FailForMemory()
	default:
		p.Fail(kernel.Crashed, name+": internal error: "+err.Error()+"; try another way, and please report this")
	}
}
