package wasm

import (
	"context"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/nacre-sh/nacre/internal/bundle"
	"github.com/nacre-sh/nacre/internal/postlink"
)

// Bounds on a module's reset instances.
const (
	// maxSpares hold no pages, only wazero's tables, which take milliseconds to make.
	maxSpares = 48
	// maxReady more keep the pages that a short process writes.
	maxReady = 8
)

// program is a compiled module.
type program struct {
	bundle        *bundle.Bundle
	imports       linker
	image         *image
	ready, spares chan *instance
	engine
}

// engine is wazero with one module. Each module has its own, so that each has its own directory
// in the cache, and its own imports.
type engine struct {
	runtime  wazero.Runtime
	cache    wazero.CompilationCache // nil if there is none
	compiled wazero.CompiledModule
}

func newProgram(ctx context.Context, config Config, name string, b *bundle.Bundle, imports linker) (*program, error) {
	p := &program{bundle: b, imports: imports, image: newImage(&b.Image)}
	p.ready, p.spares = make(chan *instance, maxReady), make(chan *instance, maxSpares)
	entry := openCacheEntry(config.CacheDir, name, b.ID)
	if entry != nil && entry.verify() && p.start(ctx, b.Outline, entry.dir) == nil {
		return p, nil
	}
	if err := checkWazero(); err != nil {
		p.image.close()
		return nil, err
	}
	if config.Progress != nil {
		config.Progress(name, false)
		defer config.Progress(name, true)
	}
	if entry != nil && p.compileInto(ctx, entry) == nil {
		return p, nil
	}
	if err := p.start(ctx, b.Code, ""); err != nil {
		p.image.close()
		return nil, fmt.Errorf("cannot load %s: %w", name, err)
	}
	return p, nil
}

// compileInto compiles the module, and files its machine code as if it were the outline's. wazero
// decodes, validates and hashes a module even when it has its machine code, and for a whole
// module that takes several times longer than reading the code does.
func (p *program) compileInto(ctx context.Context, entry *cacheEntry) error {
	return entry.fill(func(codeDir, outlineDir string) error {
		outline, err := compile(ctx, p.bundle.Outline, outlineDir)
		if err != nil {
			return err
		}
		outline.close()
		return p.start(ctx, p.bundle.Code, codeDir)
	})
}

// start compiles or loads code, and makes a first instance. That proves the machine code to be the
// module's own: the outline's would trap.
func (p *program) start(ctx context.Context, code []byte, cacheDir string) (err error) {
	if p.engine, err = compile(ctx, code, cacheDir); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			p.engine.close()
		}
	}()
	if err := link(ctx, p.engine, p.imports); err != nil {
		return err
	}
	inst, err := p.newInstance()
	if err != nil {
		return err
	}
	if _, err := inst.module.ExportedFunction(postlink.ProbeExport).Call(inst.ctx); err != nil {
		inst.close()
		return err
	}
	p.spares <- inst
	return nil
}

func compile(ctx context.Context, code []byte, cacheDir string) (e engine, err error) {
	config := wazero.NewRuntimeConfig().WithDebugInfoEnabled(false)
	if cacheDir != "" {
		if e.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
			return engine{}, err
		}
		config = config.WithCompilationCache(e.cache)
	}
	e.runtime = wazero.NewRuntimeWithConfig(ctx, config)
	// With only one worker, wazero would not stop when ctx ends.
	ctx = experimental.WithCompilationWorkers(ctx, max(2, runtime.GOMAXPROCS(0)))
	if e.compiled, err = e.runtime.CompileModule(ctx, code); err != nil {
		e.close()
		return engine{}, err
	}
	return e, nil
}

// close ignores wazero's errors, which are only about files that its guests opened.
func (e engine) close() {
	_ = e.runtime.Close(context.Background())
	if e.cache != nil {
		_ = e.cache.Close(context.Background())
	}
}

// freshInstance returns an instance in the state of the image.
func (p *program) freshInstance() (*instance, error) {
	select {
	case inst := <-p.ready:
		return inst, nil
	default:
	}
	select {
	case inst := <-p.spares:
		return inst, nil
	default:
		return p.newInstance()
	}
}

// close frees the program, none of whose instances may be in use.
func (p *program) close() {
	for _, idle := range []chan *instance{p.ready, p.spares} {
		for len(idle) > 0 {
			(<-idle).close()
		}
	}
	p.engine.close()
	p.image.close()
	p.engine = engine{} // wazero unmaps machine code once it is unreachable
}
