// Package hostexec is the only package of nacre that starts processes. Each program gets its own
// process group, is confined by bubblewrap or Landlock where the system has one, and is ended, with
// all that it started, when its context is. It works on Linux and macOS.
//
// Its functions are for package interp, and no part of the public API: they take internal types.
package hostexec

import (
	"context"

	"github.com/nacre-sh/nacre/internal/host"
)

// Run runs a program to its end, and returns its status as a shell shows it: 128+n after signal n.
// When ctx ends the program's group gets SIGTERM, and a second later SIGKILL. An error means that
// the program did not start.
func Run(ctx context.Context, c *host.Command) (status int, err error) { return run(ctx, c) }

// Probe reports why a back end cannot be used here, or nil if it can. It tries each one only once.
func Probe(backend host.Backend) error { return probe(backend) }
