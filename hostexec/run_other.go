//go:build !linux && !darwin

package hostexec

import (
	"context"
	"errors"
	"runtime"

	"github.com/nacre-sh/nacre/internal/host"
)

var errSystem = errors.New("host programs run only on Linux and macOS, not on " + runtime.GOOS + "; use the builtins")

func run(context.Context, *host.Command) (int, error) { return 0, errSystem }

func probe(host.Backend) error { return errSystem }
