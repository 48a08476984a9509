// Package policy says what a shell may do. A Policy is plain data, and its zero value is the
// strictest useful one: read-only, no host programs, default limits.
package policy

import "fmt"

// Policy is what a shell may do.
type Policy struct {
	Profile Profile
	Limits  Limits
}

// Profile says what becomes of writes to the mounts. /tmp and $HOME are writable in every profile.
type Profile string

// The profiles. The empty Profile is ReadOnly.
const (
	// ReadOnly fails them with "Read-only file system".
	ReadOnly Profile = "read-only"
	// Overlay keeps them in memory, to be reviewed and then applied or dropped.
	Overlay Profile = "overlay"
	// Write lets them reach the mount.
	Write Profile = "write"
)

// Validate reports the first mistake in p.
func (p Policy) Validate() error {
	switch p.Profile {
	case "", ReadOnly, Overlay, Write:
		return p.Limits.validate()
	}
	return fmt.Errorf("unknown profile %q: use %s, %s or %s", p.Profile, ReadOnly, Overlay, Write)
}
