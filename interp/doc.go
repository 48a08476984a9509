// Package interp runs bash scripts inside the calling process, in a sandbox.
//
// An [Engine] holds the compiled shell and utilities; a process needs one. A [Shell] is like a
// terminal: it has its own files, directory, variables and functions, which last from one
// [Shell.Run] to the next. The shell and the utilities run as WebAssembly, see only the Shell's
// mounts, and are bounded by its policy, so no script can crash, hang, exhaust or leave the process.
package interp
