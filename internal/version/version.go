// Package version tells which release of nacre is running.
package version

import "runtime/debug"

// stamp is set by the linker, in a release's archives.
var stamp string

// String returns the release's name, or else the version that the go command recorded.
func String() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
