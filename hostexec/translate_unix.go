//go:build linux || darwin

package hostexec

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/host"
)

// translateArgs respells each argument that is a path in a mount, or is one after its first "=" or
// after a flag of one letter.
func translateArgs(mounts host.Mounts, args []string) []string {
	translated := make([]string, len(args))
	for i, arg := range args {
		start := strings.IndexByte(arg, '=') + 1
		if slash := strings.IndexByte(arg, '/'); slash == 0 || slash == 2 && arg[0] == '-' {
			start = slash
		}
		translated[i] = arg[:start] + translate(mounts, arg[start:])
	}
	return translated
}

// translateEnv respells each value that is a path in a mount, and each entry of a search path.
func translateEnv(mounts host.Mounts, env []string) []string {
	translated := make([]string, len(env))
	for i, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		paths := []string{value}
		if strings.HasSuffix(name, "PATH") {
			paths = strings.Split(value, ":")
		}
		for j, path := range paths {
			paths[j] = translate(mounts, path)
		}
		translated[i] = name + "=" + strings.Join(paths, ":")
	}
	return translated
}

// translate returns a path in a mount as the host spells it, and any other text as it is.
func translate(mounts host.Mounts, path string) string {
	// A program may print a host path, which a script then hands to the next one.
	onHost := slices.ContainsFunc(mounts, func(m host.Mount) bool {
		return m.HostPath != "" && m.HostPath != "/" && host.Within(path, m.HostPath)
	})
	if m := mounts.Find(path); !onHost || m != nil && m.Path != abi.TempDir {
		path, _ = mounts.HostPath(path)
	}
	return path
}
