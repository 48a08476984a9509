package vfs

import (
	"fmt"
	"io/fs"
)

// Change is a path at which a Shell's overlay differs from the mount below it.
type Change struct {
	// Path is absolute, as scripts see it.
	Path string
	Kind ChangeKind
	// Mode is the type and permissions that the file has now, or had if it was deleted.
	Mode fs.FileMode
}

// ChangeKind says what became of a path. A rename is a deletion and an addition.
type ChangeKind string

// The kinds of change.
const (
	Added    ChangeKind = "added"
	Modified ChangeKind = "modified" // in its bytes, permissions, type or link target
	Deleted  ChangeKind = "deleted"
)

// ConflictError refuses to apply an overlay, because files in the mount have changed meanwhile.
type ConflictError struct {
	// Paths are absolute, as scripts see them, and in order.
	Paths []string
}

func (e *ConflictError) Error() string {
	const shown = 5
	paths := fmt.Sprintf("%q", e.Paths[:min(len(e.Paths), shown)])
	if len(e.Paths) > shown {
		paths += fmt.Sprintf(" and %d more", len(e.Paths)-shown)
	}
	return "nothing was applied, because these changed on disk after the shell changed them: " + paths +
		"; take a patch and merge it, or discard the changes"
}
