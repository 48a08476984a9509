package interp

import (
	"context"
	"errors"
	"io"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wiring"
	"github.com/nacre-sh/nacre/vfs"
)

// Files returns the Shell's file system, for Go code to read and write as a script would. Relative
// names start at the Shell's first directory. Close the files opened through it before the Shell.
func (s *Shell) Files() vfs.Files { return wiring.NewFiles(s.tree, s.dir) }

// betweenRuns waits for any run to end, and holds off the next until call has returned.
func (s *Shell) betweenRuns(ctx context.Context, call func() error) error {
	if err := s.takeTurn(ctx); err != nil {
		return err
	}
	defer s.endTurn()
	return call()
}

// Changes lists, in order of path, every file and directory in which the Shell's overlay differs
// from the mounts as they are now. Times alone are no change. Only the overlay profile has changes.
//
// Like Patch, Apply, Discard, Fork and Save, it waits for a run to end, and ctx bounds that wait.
func (s *Shell) Changes(ctx context.Context) (changes []vfs.Change, err error) {
	err = s.betweenRuns(ctx, func() error {
		found, err := s.tree.Changes()
		for _, c := range found {
			kind := vfs.Modified
			if c.Added {
				kind = vfs.Added
			} else if c.Deleted {
				kind = vfs.Deleted
			}
			changes = append(changes, vfs.Change{Path: c.Path, Kind: kind, Mode: c.Mode})
		}
		return err
	})
	return changes, err
}

// Patch writes the changes as a patch that "git apply" takes. Its paths are relative to the mount,
// or with several writable mounts to the deepest directory that holds them all.
//
// A patch cannot hold empty directories, or permissions other than a file's being executable.
// Changes that git would refuse, such as those within .git, are only named, in comments at the top.
func (s *Shell) Patch(ctx context.Context, w io.Writer) error {
	return s.betweenRuns(ctx, func() error { return s.tree.WritePatch(untilDone{ctx, w}) })
}

// untilDone is a writer that fails once its context has ended.
type untilDone struct {
	ctx context.Context
	w   io.Writer
}

func (u untilDone) Write(b []byte) (int, error) {
	if err := u.ctx.Err(); err != nil {
		return 0, err
	}
	return u.w.Write(b)
}

// Apply makes the changes in the mounts, and empties the overlay. Each file is replaced in one step.
// If any change fails, Apply takes back the others and keeps the overlay. If a file has changed on
// disk since the Shell changed it, Apply changes nothing and returns a [*vfs.ConflictError].
func (s *Shell) Apply(ctx context.Context) error {
	err := s.betweenRuns(ctx, s.tree.Apply)
	if conflict, ok := errors.AsType[*fsys.Conflict](err); ok {
		return &vfs.ConflictError{Paths: conflict.Paths}
	}
	return err
}

// Discard drops the changes. Variables, and the files in /tmp and $HOME, stay.
func (s *Shell) Discard(ctx context.Context) error {
	return s.betweenRuns(ctx, func() error {
		s.tree.Discard()
		return nil
	})
}

func newTree(mounts []vfs.Mount, cfg fsys.Config) (fsys.Store, error) {
	wired := make([]wiring.Mount, len(mounts))
	for i, m := range mounts {
		wired[i] = wiring.Mount(m)
	}
	return wiring.NewTree(wired, cfg)
}
