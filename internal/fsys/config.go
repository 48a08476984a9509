package fsys

import "slices"

// Writes says what becomes of writes to the mounts. /tmp and the home directory take writes
// whatever it says.
type Writes uint8

// The choices, one for each profile.
const (
	ReadOnly     Writes = iota // they fail with EROFS
	Overlay                    // they stay in memory
	WriteThrough               // they reach the mount
)

// Config is what a Tree needs besides its mounts.
type Config struct {
	Writes Writes
	// MaxBytes and MaxEntries bound all the files that the tree holds in memory.
	// Zero means no bound.
	MaxBytes, MaxEntries int64
	// Programs fills /usr/bin. It may be nil.
	Programs *Programs
	// OnQuota, if set, is called when a call fails for want of quota. It must not use the tree.
	OnQuota func()

	// Hidden lists the files that the mounts do not show, as policy.Policy.Hidden does.
	Hidden []string
	// OnGitWrite, if set, protects git's configuration and hooks in host directories, and is called
	// when a write to one is refused. It must not use the tree.
	OnGitWrite func(path string)
	// SharedScratch keeps /tmp and the home directory in a private directory of the host, so that
	// host programs can see them. The quota then bounds what is written through the tree.
	SharedScratch bool
}

// Programs is the listing of /usr/bin. It never changes, so any number of trees can share one.
type Programs struct{ names []string }

// NewPrograms makes a listing of names.
func NewPrograms(names []string) *Programs {
	return &Programs{slices.Compact(slices.Sorted(slices.Values(names)))}
}

// Names returns the names in order. The caller must not change them.
func (p *Programs) Names() []string {
	if p == nil {
		return nil
	}
	return p.names
}
