package wasm

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/nacre-sh/nacre/internal/bundle"
)

// trialModule has a memory of one page, and exports this function as runExport:
//
//	func run(n i32) i32 { if n == 0 { return memory.grow(1) }; return run(n-1) + n }
const trialModule = "\x00asm\x01\x00\x00\x00" + "\x01\x06\x01\x60\x01\x7f\x01\x7f" + "\x03\x02\x01\x00" + "\x05\x03\x01\x00\x01" +
	"\x07\x07\x01\x03" + runExport + "\x00\x00" +
	"\x0a\x19\x01\x17\x00\x20\x00\x45\x04\x7f\x41\x01\x40\x00\x05\x20\x00\x41\x01\x6b\x10\x00\x20\x00\x6a\x0b\x0b"

// checkWazero fails unless a guest's stack and memory grow where nacre watches them. wazero promises
// neither, and an embedder's go.mod may choose a later version of it.
//
// It is enough to call this before compiling, since no version loads the machine code of another.
var checkWazero = sync.OnceValue(func() error {
	if err := trial(wazero.NewRuntimeConfig(), experimental.WithMemoryAllocator); err != nil {
		return fmt.Errorf("cannot limit a script with this version of wazero (%w): use the one in nacre's go.mod", err)
	}
	return nil
})

func trial(config wazero.RuntimeConfig, withAllocator func(context.Context, experimental.MemoryAllocator) context.Context) error {
	const depth = 1500 // past the compiler's first stack, and within what the interpreter allows
	ctx, memory := context.Background(), new(trialMemory)
	e := engine{runtime: wazero.NewRuntimeWithConfig(ctx, config)}
	defer e.close()
	module, err := e.runtime.Instantiate(withAllocator(ctx, memory), []byte(trialModule))
	if err != nil {
		return err
	}
	stack, err := newCallStack(module, runExport)
	if err != nil {
		return err
	}
	before := stack.size()
	switch err := stack.function.CallWithStack(ctx, []uint64{depth}); {
	case err != nil:
		return err
	case stack.size() < before+8*depth:
		return errors.New("the call stack grew unseen")
	case memory.size != 2*bundle.PageSize:
		return errors.New("the memory grew unseen")
	}
	return nil
}

// trialMemory notes the size that it was last asked for.
type trialMemory struct{ size uint64 }

func (m *trialMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }
func (*trialMemory) Free()                                            {}

func (m *trialMemory) Reallocate(size uint64) []byte {
	m.size = size
	return make([]byte, size)
}
