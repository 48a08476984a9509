//go:build native

package interp

import (
	"context"
	"errors"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest"
	"github.com/nacre-sh/nacre/internal/kernel"
)

// backend runs the guests' code linked into the host, so that tests can measure its coverage, fuzz
// it and race it. It bounds neither memory nor a loop that makes no kernel call.
type backend struct{}

func newBackend(string, func(string, bool), []*guest.Module) (*backend, error) {
	return &backend{}, nil
}

func (*backend) warm(context.Context, []*guest.Module) error { return nil }
func (*backend) limitWarm(int64)                             {}
func (*backend) close() error                                { return nil }
func (*backend) newPool() *pool                              { return &pool{idle: make(map[*guest.Module][]abi.Main)} }

func (*backend) compileWASI(context.Context, []byte) (kernel.Program, error) {
	return nil, errors.New("the native build, which is for tests, runs no WebAssembly")
}

// pool reuses instances as the real one does, so that state left behind by a process shows.
type pool struct {
	mu   sync.Mutex
	idle map[*guest.Module][]abi.Main
}

func (o *pool) program(module *guest.Module) kernel.Program {
	return func(p *kernel.Process) int {
		main := o.take(module)
		code := main(p, p.Start())
		o.mu.Lock()
		defer o.mu.Unlock()
		o.idle[module] = append(o.idle[module], main)
		return code
	}
}

func (o *pool) take(module *guest.Module) abi.Main {
	o.mu.Lock()
	defer o.mu.Unlock()
	idle := o.idle[module]
	if len(idle) == 0 {
		return module.Native()
	}
	o.idle[module] = idle[:len(idle)-1]
	return idle[len(idle)-1]
}

func (*pool) close() {}
