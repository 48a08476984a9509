package wasm

import (
	"context"
	"fmt"
	"slices"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/boundary"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/postlink"
	"github.com/nacre-sh/nacre/internal/wasi"
)

// hostFunction is an import. Its types are spelled as in [wasi.Call].
type hostFunction struct {
	params, results string
	// serve finds the parameters in stack, and leaves the result in its first element.
	serve func(inst *instance, stack []uint64)
}

// linker returns an import, or nil if a module may not have it.
type linker func(module, name string) *hostFunction

// link gives an engine's module the imports that it names. wazero checks their types.
func link(ctx context.Context, e engine, imports linker) error {
	builders := map[string]wazero.HostModuleBuilder{}
	for _, definition := range e.compiled.ImportedFunctions() {
		module, name, _ := definition.Import()
		f := imports(module, name)
		if f == nil {
			return fmt.Errorf("it imports %s.%s, which is not part of WASI preview 1", module, name)
		}
		if builders[module] == nil {
			builders[module] = e.runtime.NewHostModuleBuilder(module)
		}
		serve := api.GoFunc(func(ctx context.Context, stack []uint64) { f.serve(ctx.Value(instanceKey{}).(*instance), stack) })
		builders[module].NewFunctionBuilder().WithGoFunction(serve, valueTypes(f.params), valueTypes(f.results)).Export(name)
	}
	for _, builder := range builders {
		if _, err := builder.Instantiate(ctx); err != nil {
			return err
		}
	}
	return nil
}

func valueTypes(spelling string) []api.ValueType {
	types := make([]api.ValueType, len(spelling))
	for i, letter := range spelling {
		if types[i] = api.ValueTypeI32; letter == 'I' {
			types[i] = api.ValueTypeI64
		}
	}
	return types
}

// foreignImports is what any module may import.
func foreignImports(module, name string) *hostFunction {
	if module == postlink.HostModule && name == postlink.YieldImport {
		return &hostFunction{serve: func(inst *instance, _ []uint64) { inst.yield() }}
	}
	call, ok := wasi.Lookup(name)
	if module != wasi.Module || !ok {
		return nil
	}
	f := &hostFunction{call.Params, "i", func(inst *instance, stack []uint64) {
		errno, exit := call.Serve(inst.system, inst.bytes, stack)
		if exit != nil {
			inst.stop(exit)
		}
		stack[0] = uint64(errno)
	}}
	if name == "proc_exit" {
		f.results = ""
	}
	return f
}

// goRuntimeCalls is the part of WASI that Go's runtime cannot do without.
var goRuntimeCalls = []string{
	"args_get", "args_sizes_get", "environ_get", "environ_sizes_get", "clock_time_get",
	"random_get", "poll_oneoff", "sched_yield", "fd_write", "proc_exit",
}

// guestImports is what nacre's own modules may import. Some link package os, without using it, and
// so name more of WASI. Those calls all fail.
func guestImports(module, name string) *hostFunction {
	switch {
	case module == postlink.HostModule && name == "call":
		return &hostFunction{"iIIiiii", "I", serveCall}
	case module == postlink.HostModule && name == "bulk":
		return &hostFunction{"iIiiiiii", "I", serveBulk}
	}
	f := foreignImports(module, name)
	switch {
	case f == nil || module != wasi.Module:
	case name == "fd_write":
		write := f.serve
		f.serve = func(inst *instance, stack []uint64) {
			write(inst, stack)
			if cause := inst.crash.cause(); cause != nil {
				inst.stop(cause) // rather than wait for the traceback
			}
		}
	case !slices.Contains(goRuntimeCalls, name):
		f.serve = func(_ *instance, stack []uint64) { stack[0] = wasi.BadDescriptor }
	}
	return f
}

func span(stack []uint64) boundary.Span {
	return boundary.Span{Offset: uint32(stack[0]), Size: uint32(stack[1])}
}

func serveCall(inst *instance, s []uint64) {
	s[0] = uint64(inst.session.Call(inst.bytes, abi.Call(s[0]), int64(s[1]), int64(s[2]), span(s[3:]), span(s[5:])))
}

func serveBulk(inst *instance, s []uint64) {
	spans := [...]boundary.Span{span(s[2:]), span(s[4:]), span(s[6:])}
	s[0] = uint64(inst.session.Bulk(inst.bytes, bulk.Op(s[0]), int64(s[1]), spans))
}
