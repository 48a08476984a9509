// Package uri turns internal URIs, such as artifact://0, into paths in the sandbox.
package uri

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/fsys"
)

const separator = "://"

// Resolver knows the schemes of one Shell.
type Resolver struct {
	Tree fsys.Tree
	// Roots maps each scheme to its directory, which is absolute and clean.
	Roots map[string]string
	// Prepare is called with each URI's scheme and path, and may still refuse it.
	Prepare func(scheme, file string) error
}

// cut splits text that begins with a known scheme.
func (r *Resolver) cut(text string) (scheme, rest string, ok bool) {
	for scheme := range r.Roots {
		if rest, ok := strings.CutPrefix(text, scheme); ok && strings.HasPrefix(rest, separator) {
			return scheme, rest[len(separator):], true
		}
	}
	return "", "", false
}

// Value returns the path for a text that is a URI, and any other text as it is.
func (r *Resolver) Value(text string) (string, error) {
	scheme, rest, ok := r.cut(text)
	if !ok || strings.Contains(rest, "\n") {
		return text, nil
	}
	root := r.Roots[scheme]
	file := root + "/" + rest
	if strings.HasPrefix(rest, "/") || slices.Contains(strings.Split(rest, "/"), "..") || !Inside(r.Tree, root, file) {
		return "", fmt.Errorf("%s leads out of %s%s; name a file inside it", text, scheme, separator)
	}
	return file, r.Prepare(scheme, file)
}

// Inside reports whether file, as far as it exists, resolves to root or below.
func Inside(tree fsys.Tree, root, file string) bool {
	root, rootOK := resolve(tree, root)
	file, fileOK := resolve(tree, file)
	return rootOK && fileOK && (file == root || strings.HasPrefix(file, strings.TrimSuffix(root, "/")+"/"))
}

// resolve follows the links in an absolute path whose end may not exist. A broken link fails it.
func resolve(tree fsys.Tree, file string) (string, bool) {
	const maxPath = 4096
	if len(file) > maxPath {
		return "", false
	}
	resolved := "/"
	for name := range strings.SplitSeq(file, "/") {
		resolved = path.Join(resolved, name)
		if _, err := tree.Readlink(resolved); err != nil {
			continue
		}
		var err error
		if resolved, err = tree.Realpath(resolved); err != nil {
			return "", false
		}
	}
	return resolved, true
}
