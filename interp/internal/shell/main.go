// Package shell is the guest that serves bash and sh.
package shell

import "github.com/nacre-sh/nacre/internal/abi"

// New returns the entry point of one instance.
func New() abi.Main {
	return func(k abi.Kernel, _ *abi.Start) int {
		_, _ = k.Write(abi.Stderr, []byte("bash: this build has no interpreter yet\n"))
		return abi.ExitLimit
	}
}
