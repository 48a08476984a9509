// Package pathname takes paths apart and resolves them. Unlike package path it never cleans one:
// "a/.." may not be ".", and messages show a path as the user spelled it.
package pathname

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// TrimSlashes removes the slashes that end path, unless they are all of it.
func TrimSlashes(path string) string {
	if trimmed := strings.TrimRight(path, "/"); trimmed != "" || path == "" {
		return trimmed
	}
	return "/"
}

// Base returns the last component, or "/" for the root.
func Base(path string) string {
	if path = TrimSlashes(path); path == "/" {
		return path
	}
	return path[strings.LastIndexByte(path, '/')+1:]
}

// Dir returns all but the last component, as dirname does.
func Dir(path string) string {
	path = TrimSlashes(path)
	if i := strings.LastIndexByte(path, '/'); i >= 0 {
		return TrimSlashes(path[:i+1])
	}
	return "."
}

// Join puts one slash between dir and name.
func Join(dir, name string) string {
	return strings.TrimRight(dir, "/") + "/" + strings.TrimLeft(name, "/")
}

// Within reports whether path is dir or below it. Both must be canonical.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/' || dir == "/")
}

// Relative returns the way from dir to path. Both must be canonical.
func Relative(path, dir string) string {
	up := ""
	for ; !Within(path, dir); dir = Dir(dir) {
		up += "../"
	}
	if way := TrimSlashes(up + strings.TrimPrefix(path[len(dir):], "/")); way != "" {
		return way
	}
	return "."
}

// Need says how much of a path must exist.
type Need uint8

// The choices.
const (
	NeedParent Need = iota
	NeedAll
	NeedNothing
)

// maxLinks is how many links one path may lead through before it is taken for a loop.
const maxLinks = 256

// Canonical returns the absolute form of path, with no ".", ".." or repeated slash. With
// followLinks it has no symbolic link either.
func Canonical(k abi.Paths, path string, need Need, followLinks bool) (string, error) {
	if path == "" {
		return "", abi.ENOENT
	}
	done := "/"
	if path[0] != '/' {
		done = k.Getwd()
	}
	for links := 0; path != ""; {
		name, rest, slash := strings.Cut(path, "/")
		path = rest
		if name == ".." {
			done = Dir(done)
		}
		if name == "" || name == "." || name == ".." {
			continue
		}
		next := Join(done, name)
		if target, err := k.Readlink(next); err == nil && followLinks && links < maxLinks {
			links++
			if slash {
				target += "/"
			}
			if path = target + rest; strings.HasPrefix(target, "/") {
				done = "/"
			}
			continue
		}
		done = next
		if need == NeedNothing {
			continue
		}
		stat, err := k.Stat(done)
		if err == nil && slash && !stat.Mode.IsDir() {
			err = abi.ENOTDIR
		}
		mayBeMissing := need == NeedParent && (strings.Trim(rest, "/") == "" || !followLinks && !strings.HasPrefix(rest+"/", "../"))
		if err != nil && (err != abi.ENOENT || !mayBeMissing) {
			return "", err
		}
	}
	return done, nil
}
