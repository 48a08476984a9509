// Package guest describes the programs that run inside the sandbox. Its sub-packages are the
// libraries that those programs share.
package guest

import "github.com/nacre-sh/nacre/internal/abi"

// Module is one WebAssembly module and the commands that it serves.
type Module struct {
	Name     string
	Commands []string
	// Binary is the module, after the post-link step.
	Binary []byte
	// Native makes an instance of the same code, linked into the host. It replaces Binary under
	// the "native" build tag, which is for tests alone: it has none of the sandbox's safety.
	Native func() abi.Main
}
