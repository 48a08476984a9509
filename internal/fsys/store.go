package fsys

import (
	"io"
	"io/fs"
	"strings"
)

// Store is a Tree as its Shell sees it: one whose files in memory can also be reviewed, copied and
// saved. None of these calls may overlap with Close.
type Store interface {
	Tree

	// Changes lists, by path, where the overlays differ from their mounts as those are now.
	Changes() ([]Change, error)
	// WritePatch writes the changes as a patch for "git apply".
	WritePatch(w io.Writer) error
	// Apply makes all the changes in the mounts, or none. Its error may hold a *Conflict.
	Apply() error
	// Discard drops the changes.
	Discard()

	// Meter bills m for the files now in memory, and then for each change. A fork does not inherit it.
	Meter(m Meter)

	// HostView says what a host program needs to see the same files. Finding the hidden ones takes
	// a walk of the mounts.
	HostView(findHidden bool) HostView

	// Fork returns a copy with the same mounts and its own quota, and these in place of Config's functions.
	Fork(onQuota func(), onGitWrite func(path string)) (Store, error)
	// Save writes a snapshot of state and of the files in memory.
	Save(w io.Writer, state []byte) error
	// Load fills a new Store from a snapshot, and returns its state, of at most maxState bytes.
	// After an error the Store is only fit to close.
	Load(r io.Reader, maxState int64) (state []byte, err error)
	// Journal starts to follow the changes to the files in memory. Call it once.
	Journal() Journal
}

// Journal saves what Store.Save does, as a series of deltas. Its calls must take turns.
type Journal interface {
	// Replay reads the next of the saved deltas, of which the first is whole, to the end of r.
	Replay(r io.Reader) error
	// Resume fills the Store, which must be new, from the deltas replayed, and returns their state.
	// After an error from either, the Store is only fit to close.
	Resume() (state []byte, err error)

	// Changed reports whether the files, or state, differ from the last delta. It takes constant time,
	// except under SharedScratch.
	Changed(state []byte) bool
	// Size is about the length of a whole delta, were the files not sparse.
	Size(state []byte) int64
	// Capture takes the next delta, as of one moment, and returns a function that writes it. A whole
	// one needs none before it. If it is not then saved, nor may any later one be, except a whole one.
	Capture(state []byte, whole bool) (write func(io.Writer) error, err error)
}

// Meter follows what a Store holds in memory, except that Close tells it nothing. It must not use the Store.
type Meter interface {
	// Grow asks for what the quota allows. If it refuses, the call that needed it fails with ENOSPC.
	Grow(bytes, entries int64) bool
	// Adjust reports a change that cannot be refused.
	Adjust(bytes, entries int64)
}

// HostView is the part of a tree's layout that its mounts do not tell.
type HostView struct {
	// Scratch maps /tmp and the home directory to their host directories, under SharedScratch.
	Scratch map[string]string
	// ProgramHome is a further private directory, which the tree does not show. As the home of host
	// programs, it keeps a script from writing their start-up files.
	ProgramHome string
	// Hidden are the paths of the hidden files and directories that exist.
	Hidden []string
}

// Change is a path at which an overlay differs from its mount.
type Change struct {
	Path           string
	Added, Deleted bool
	Mode           fs.FileMode // the new one, unless Deleted
}

// Conflict lists the paths that changed in a mount after its overlay had changed them.
type Conflict struct{ Paths []string }

func (c *Conflict) Error() string { return "changed on disk: " + strings.Join(c.Paths, ", ") }
