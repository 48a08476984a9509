// Package wasm runs guests under wazero, which no other package imports. docs/wasm.md explains how.
package wasm

import (
	"context"
	"errors"
	"sync"

	"github.com/nacre-sh/nacre/internal/boundary"
	"github.com/nacre-sh/nacre/internal/bundle"
	"github.com/nacre-sh/nacre/internal/guest"
)

// Process is what a guest runs as. Each has its own goroutine, which any of its methods may end
// with runtime.Goexit.
type Process = boundary.Process

var (
	// ErrStackOverflow is the error of a guest that recursed too deeply.
	ErrStackOverflow = errors.New("stack overflow")
	// ErrOutOfMemory is the error of a guest that asked for more than an instance can address.
	ErrOutOfMemory = errors.New("out of memory")
	// ErrClosed is the error of a call on a Runtime that has been closed.
	ErrClosed = errors.New("the runtime is closed")
)

// Config configures a Runtime.
type Config struct {
	// CacheDir keeps machine code between host processes. If it is empty, or cannot be used, or
	// is not private to the user, each host process compiles for itself.
	CacheDir string
	// Progress, if set, is called before and after a module is compiled, from any goroutine.
	// It is not called for one that the cache holds.
	Progress func(module string, done bool)
}

// Runtime holds the modules and their instances. It is safe for concurrent use.
type Runtime struct {
	config  Config
	ctx     context.Context // ends at Close, which stops any compile
	cancel  context.CancelFunc
	loading sync.WaitGroup
	// surplus holds reset instances beyond the modules' spares, within the bound on warm ones.
	surplus *Pool

	mu       sync.Mutex // also guards every Pool
	closed   bool
	loads    map[*guest.Module]*load
	programs []*program
	// active counts the callers that may be using a program. After Close, the last one frees them.
	active int
	// warmPools are the pools that hold instances, and warmBytes is the size of those.
	warmPools map[*Pool]struct{}
	warmBytes int64
	warmLimit int64
}

// load is a module that is loading or has loaded.
type load struct {
	done    chan struct{}
	program *program
	err     error
}

// NewRuntime returns a Runtime that has loaded nothing yet.
func NewRuntime(config Config) (*Runtime, error) {
	ctx, cancel := context.WithCancel(context.Background())
	r := &Runtime{
		config: config, ctx: ctx, cancel: cancel, warmLimit: maxWarmInAll,
		loads: map[*guest.Module]*load{}, warmPools: map[*Pool]struct{}{},
	}
	r.surplus = r.NewPool()
	return r, nil
}

// Warm loads modules side by side, and waits for them. The loading goes on if ctx ends.
func (r *Runtime) Warm(ctx context.Context, modules ...*guest.Module) error {
	var loads []*load
	for _, m := range modules {
		loads = append(loads, r.load(m))
	}
	var errs []error
	for _, l := range loads {
		select {
		case <-l.done:
			errs = append(errs, l.err)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return errors.Join(errs...)
}

// load starts to load m, unless that has been done. The work has its own goroutine, because the
// process that first needs a module may be killed while others still do.
func (r *Runtime) load(m *guest.Module) *load {
	r.mu.Lock()
	defer r.mu.Unlock()
	if l := r.loads[m]; l != nil {
		return l
	}
	l := &load{done: make(chan struct{})}
	if r.closed {
		l.err = ErrClosed
		close(l.done)
		return l
	}
	r.loads[m] = l
	r.loading.Go(func() {
		defer close(l.done)
		var b *bundle.Bundle
		if b, l.err = bundle.Decode(m.Binary); l.err == nil {
			l.program, l.err = r.addProgram(r.ctx, m.Name, b, guestImports)
		}
	})
	return l
}

// addProgram compiles a module, and keeps it until Close.
func (r *Runtime) addProgram(ctx context.Context, name string, b *bundle.Bundle, imports linker) (*program, error) {
	if !r.enter() {
		return nil, ErrClosed
	}
	defer r.leave()
	p, err := newProgram(ctx, r.config, name, b, imports)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.programs = append(r.programs, p)
	return p, nil
}

// enter keeps the programs alive until leave. It fails if the Runtime is closed.
func (r *Runtime) enter() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.closed {
		r.active++
	}
	return !r.closed
}

func (r *Runtime) leave() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.active--; r.active > 0 || !r.closed {
		return
	}
	for pool := range r.warmPools {
		for _, inst := range pool.drainLocked() {
			inst.close()
		}
	}
	for _, p := range r.programs {
		p.close()
	}
	r.programs, r.loads = nil, nil
}

// Close stops any compile and frees all instances and code. If processes are still running, they
// carry on, and the last to end does the freeing.
func (r *Runtime) Close() error {
	if !r.enter() {
		return nil
	}
	defer r.leave()
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.cancel()
	r.loading.Wait()
	return nil
}
