// Package builtins holds the utilities that a nacre shell has without any host program, compiled to
// WebAssembly. docs/commands.md describes each.
package builtins

import "github.com/nacre-sh/nacre/internal/guest"

// Modules returns the utilities' modules, the everyday one first. It is for package interp, and
// no part of the public API: its result is of an internal type.
func Modules() []*guest.Module { return load() }
