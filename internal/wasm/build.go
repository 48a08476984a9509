package wasm

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/bundle"
	"github.com/nacre-sh/nacre/internal/postlink"
	"github.com/nacre-sh/nacre/internal/wasi"
	"github.com/nacre-sh/nacre/internal/wire"
)

// Build turns a reactor that Go linked into what [guest.Module.Binary] holds. It runs the module's
// initialization, against a clock and entropy that are fixed, and keeps the resulting memory.
// So the result depends on nothing but binary.
func Build(ctx context.Context, binary []byte) ([]byte, error) {
	b, err := postlink.Guest(binary)
	if err != nil {
		return nil, err
	}
	p := &program{bundle: b, image: newImage(&b.Image)}
	defer p.image.close()
	// For code that runs once, interpreting is quicker than compiling.
	p.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer p.engine.close()
	if p.compiled, err = p.runtime.CompileModule(ctx, b.Code); err != nil {
		return nil, err
	}
	if err := link(ctx, p.engine, func(module, name string) *hostFunction { return builderImports(b, module, name) }); err != nil {
		return nil, err
	}
	inst, err := p.newInstance()
	if err != nil {
		return nil, err
	}
	defer inst.close()
	if err := inst.initialize(); err != nil {
		return nil, fmt.Errorf("initialization failed: %w", err)
	}

	built := *b
	built.Image = bundle.Image{Size: int64(len(inst.bytes)), Chunks: bundle.Chunks(inst.bytes)}
	for _, g := range inst.globals {
		built.Image.Globals = append(built.Image.Globals, g.Get())
	}
	return built.Encode(), nil
}

func (inst *instance) initialize() error {
	stack, err := newCallStack(inst.module, "_initialize")
	if err != nil {
		return err
	}
	p := builder{entropy: rand.NewChaCha8([32]byte{})}
	inst.session.Begin(p)
	inst.system.Env = []string{postlink.GuestEnv}
	inst.system.Now = func() time.Time { return wasi.ImageTime }
	return inst.call(p, stack, nil)
}

// builderImports is guestImports with no kernel: the only call is the one that names the commands.
func builderImports(b *bundle.Bundle, module, name string) *hostFunction {
	f := guestImports(module, name)
	if module == postlink.HostModule && name == "call" {
		f.serve = func(inst *instance, stack []uint64) {
			if c := abi.Call(stack[0]); c != abi.CallAnnounce {
				inst.stop(fmt.Errorf("it made kernel call %d", c))
			}
			names, _ := inst.module.Memory().Read(uint32(stack[3]), uint32(stack[4]))
			b.Commands = wire.NewDecoder(names).Strings()
		}
	}
	return f
}

// builder is the process that a module is initialized as.
type builder struct {
	Process // nil
	entropy *rand.ChaCha8
}

func (builder) Start() *abi.Start { return new(abi.Start) }
func (builder) Checkpoint()       {}
func (builder) Charge(int64)      {}
func (b builder) Random(p []byte) { _, _ = b.entropy.Read(p) }
