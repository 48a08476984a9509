// Package builtins holds the utilities that a nacre shell has without any host program, compiled to
// WebAssembly. docs/commands.md describes each.
//
// It exports nothing: package interp links it in.
package builtins

import "github.com/nacre-sh/nacre/internal/wiring"

func init() { wiring.Builtins = load }
