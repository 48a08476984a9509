package interp

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	_ "github.com/nacre-sh/nacre/builtins" // sets its part of package wiring
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/guest"
	"github.com/nacre-sh/nacre/internal/wiring"
	"github.com/nacre-sh/nacre/interp/internal/hostprog"
)

// ErrClosed is the error of a call on an Engine or a Shell that has been closed.
var ErrClosed = errors.New("the shell or its engine is closed")

// EngineConfig configures an Engine. The zero value is ready to use.
type EngineConfig struct {
	// CacheDir keeps compiled modules between processes. It holds native code, so only this user
	// may be able to write to it. The default is "nacre" in [os.UserCacheDir]. An Engine works on
	// without a cache where the directory cannot be used.
	CacheDir string
	// NoCache compiles the modules afresh and writes nothing to disk.
	NoCache bool
	// OnCompile, if set, is called as the compilation of a module starts and again when it is done.
	// That takes seconds, and happens only when the module is not in the cache.
	OnCompile func(module string, done bool)
	// Audit, if set, gets an Event for each command of every Shell, when the command has ended or
	// has been refused. Calls may overlap, and the command's parent waits for each.
	Audit func(Event)
}

// Engine holds what all Shells share: the compiled shell and utilities. It is safe for concurrent use.
type Engine struct {
	backend  *backend
	modules  []*guest.Module // the shell, the everyday utilities, then the rest
	commands map[string]*guest.Module
	programs *fsys.Programs
	audit    func(Event)
	login    hostprog.Login

	mu     sync.Mutex
	shells map[*Shell]struct{} // nil once closed
}

// NewEngine returns an Engine. It starts to load the shell and the everyday utilities in the
// background, and loads the others when they are first used. A run's timeout does not count that.
func NewEngine(ctx context.Context, config EngineConfig) (*Engine, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	e := &Engine{
		modules:  append([]*guest.Module{shellModule()}, wiring.Builtins()...),
		commands: make(map[string]*guest.Module),
		audit:    config.Audit,
		shells:   make(map[*Shell]struct{}),
	}
	for _, module := range e.modules {
		for _, name := range module.Commands {
			e.commands[name] = module
		}
	}
	e.programs = fsys.NewPrograms(slices.Collect(maps.Keys(e.commands)))
	var err error
	if e.backend, err = newBackend(config.cacheDir(), config.OnCompile, e.modules[:2]); err != nil {
		return nil, err
	}
	return e, nil
}

func (c EngineConfig) cacheDir() string {
	if c.NoCache {
		return ""
	}
	if c.CacheDir != "" {
		return c.CacheDir
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "nacre")
	}
	return ""
}

// Warm loads every module now, and so fills the cache, so that no later run waits for one.
func (e *Engine) Warm(ctx context.Context) error { return e.backend.warm(ctx, e.modules) }

// Close closes every Shell of the Engine and frees the compiled code.
func (e *Engine) Close() error {
	e.mu.Lock()
	shells := e.shells
	e.shells = nil
	e.mu.Unlock()
	if shells == nil {
		return nil
	}
	var errs []error
	for s := range shells {
		errs = append(errs, s.Close())
	}
	return errors.Join(append(errs, e.backend.close())...)
}

// adopt lists s among the Shells that Close closes.
func (e *Engine) adopt(s *Shell) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.shells == nil {
		return ErrClosed
	}
	e.shells[s] = struct{}{}
	return nil
}

func (e *Engine) forget(s *Shell) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.shells, s)
}
