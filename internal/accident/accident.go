// Package accident knows the places that a script all but never means to write. The accident guard
// applies it to the operands of commands and to redirections.
package accident

import (
	"slices"
	"strings"
)

// SystemDirs are the directories that the guard keeps from being written.
var SystemDirs = []string{"/etc", "/boot", "/sys", "/proc"}

// Write returns why writing the clean, absolute path is a mistake, or "". A script whose directory
// is in a system directory was put there on purpose, and may write below it.
func Write(path, dir string) string {
	if IsDisk(path) {
		return path + " is a raw disk; write to an ordinary file"
	}
	for _, system := range SystemDirs {
		if within(path, system) && (!within(dir, system) || !within(path, dir)) {
			return path + " is a system file; write in the workspace or in /tmp"
		}
	}
	return ""
}

func within(path, dir string) bool { return path == dir || strings.HasPrefix(path, dir+"/") }

// IsDisk reports whether path names a disk or a partition.
func IsDisk(path string) bool {
	name, ok := strings.CutPrefix(path, "/dev/")
	return ok && slices.ContainsFunc(
		[]string{"sd", "hd", "vd", "xvd", "nvme", "mmcblk", "md", "dm-", "mapper/", "disk", "rdisk"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// IsStream reports whether path is an entry of /dev that is safe to write.
func IsStream(path string) bool {
	return path == "/dev/null" || path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/")
}
