package hostexec

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/nacre-sh/nacre/internal/host"
)

// systemDirs hold the programs and libraries that any confined program may read.
var systemDirs = []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/nix/store"}

// systemSettings are the parts of /etc that programs need. The rest of it holds keys and passwords.
var systemSettings = sync.OnceValue(func() (paths []string) {
	for _, pattern := range []string{
		"alternatives", "ld.so.*", "ld-musl-*", "passwd", "group", "nsswitch.conf", "hosts", "resolv.conf",
		"localtime", "os-release", "protocols", "services", "mime.types", "terminfo", "fonts",
		"ssl/certs", "ssl/cert.pem", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust", "ca-certificates", "crypto-policies",
		"gitconfig", "python3*", "perl", "java*", "maven",
	} {
		matches, _ := filepath.Glob("/etc/" + pattern) // the patterns are well formed
		paths = append(paths, slices.DeleteFunc(matches, func(path string) bool { return !exists(path) })...)
	}
	return paths
})

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// readable returns what a program may read besides its mounts and the system directories.
func readable(c *host.Command) []string {
	paths := slices.Clone(systemSettings())
	for _, program := range slices.Compact([]string{c.Path, host.RealPath(c.Path)}) {
		inMount := slices.ContainsFunc(c.Mounts, func(m host.Mount) bool { return m.HostPath != "" && host.Within(program, m.HostPath) })
		if !inMount && !slices.ContainsFunc(systemDirs, func(dir string) bool { return host.Within(program, dir) }) {
			paths = append(paths, toolchain(program)...)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !exists(path) })
}

// toolchain returns the files of a program that is installed outside the system directories: the
// directory above its "bin", unless that also holds a user's own files.
func toolchain(program string) []string {
	bin := filepath.Dir(program)
	if name := filepath.Base(bin); name != "bin" && name != "shims" {
		return []string{program}
	}
	root := filepath.Dir(bin)
	home, _ := os.UserHomeDir()
	switch name := filepath.Base(root); {
	case name == ".cargo":
		return []string{bin, filepath.Join(filepath.Dir(root), ".rustup")}
	case name == ".local" || filepath.Dir(root) == "/" || filepath.Dir(root) == "/home" || host.Within(home, root):
		return []string{bin, filepath.Join(root, "lib")}
	}
	return []string{root}
}
