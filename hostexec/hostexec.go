// Package hostexec is the only package of nacre that starts processes. Each program gets its own
// process group, is confined by bubblewrap or Landlock where the system has one, and is ended, with
// all that it started, when its context is. It works on Linux and macOS.
//
// It exports nothing: package interp links it in, and a policy's host rules say what it may run.
package hostexec

import "github.com/nacre-sh/nacre/internal/wiring"

func init() { wiring.RunProgram, wiring.ProbeBackend, wiring.LoginEnv = run, probe, loginEnv }
