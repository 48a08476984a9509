package interp

import (
	"context"
	"fmt"
	"io"

	"github.com/nacre-sh/nacre/internal/fsys"
)

// Fork returns a new Shell, which must be closed, with this one's configuration, variables,
// functions, directory, files in memory and overlay, but not its background jobs. The two share the
// files' bytes until either writes them. Under the write profile both write to the same mounts.
func (s *Shell) Fork(ctx context.Context) (fork *Shell, err error) {
	err = s.betweenRuns(ctx, func() error {
		fork, err = s.engine.newShell(ctx, s.config, func(c fsys.Config) (fsys.Store, []byte, error) {
			tree, err := s.tree.Fork(c.OnQuota, c.OnGitWrite)
			return tree, s.state.get(), err
		})
		return err
	})
	return fork, err
}

// Save writes a snapshot of the Shell for [Engine.RestoreShell]: its variables, functions, directory,
// files in memory and overlay. The snapshot holds neither the configuration nor the mounts' files.
func (s *Shell) Save(ctx context.Context, w io.Writer) error {
	return s.betweenRuns(ctx, func() error { return s.tree.Save(untilDone{ctx, w}, s.state.get()) })
}

// RestoreShell returns a Shell, which must be closed, that goes on from a snapshot written by
// [Shell.Save]. It reads r to its end. The limits of config apply, and if the snapshot has changes,
// config needs the overlay profile and mounts at the same paths. A snapshot that is damaged, or that
// a newer nacre wrote in a newer format, is refused.
func (e *Engine) RestoreShell(ctx context.Context, config ShellConfig, r io.Reader) (*Shell, error) {
	return e.newShell(ctx, config, func(c fsys.Config) (fsys.Store, []byte, error) {
		tree, err := newTree(config.Mounts, c)
		if err != nil {
			return nil, nil, err
		}
		state, err := tree.Load(r, config.Policy.Limits.WithDefaults().Memory)
		if err != nil {
			_ = tree.Close() // err is the cause
			return nil, nil, fmt.Errorf("cannot restore the shell: %w", err)
		}
		return tree, state, nil
	})
}
