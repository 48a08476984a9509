package sys

import (
	"runtime"
	"runtime/debug"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
)

const (
	// maxStack ends a runaway recursion early. It lets a shell function go 1,000 deep at 32 KiB a
	// level. The interpreter takes a few KiB for each construct that the call is nested in.
	maxStack = 32 << 20
	// firstStack spares most processes the growing of their stack, which unwinds every frame.
	firstStack = 48 << 10
)

var serve abi.Main

// Serve makes main the module's entry point, and tells the generator which commands it runs.
// It is to be called from an init function. That runs only once, when the module is built: every
// instance starts from an image of the memory that it leaves.
func Serve(main abi.Main, commands ...string) {
	serve = main
	var e wire.Encoder
	e.Strings(commands)
	call(abi.CallAnnounce, 0, 0, e.Buf, nil)

	debug.SetMaxStack(maxStack)
	growStack(firstStack)
	runtime.GC() // starts the collector's goroutines, and frees what initialization left
}

//go:noinline
func growStack(size int) byte {
	var frame [4 << 10]byte
	if size > len(frame) {
		frame[size%len(frame)] = growStack(size - len(frame))
	}
	return frame[0]
}

// run runs one process, whose Start is the waiting reply.
//
//go:wasmexport run
func run(size uint32) int32 {
	return int32(serve(kernel{}, abi.DecodeStart(wire.NewDecoder(take(int64(size))))))
}
