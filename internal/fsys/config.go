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
