// Package platform lists the systems that a release is built for.
package platform

// Target is a system and a processor, as GOOS and GOARCH name them.
type Target struct{ OS, Arch string }

func (t Target) String() string { return t.OS + "/" + t.Arch }

// Released are the targets that get an archive.
var Released = []Target{{"linux", "amd64"}, {"linux", "arm64"}, {"darwin", "arm64"}, {"windows", "amd64"}}
