package tree

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

const (
	maxLinks = 40
	// maxWork bounds the total length of the names that one resolution examines. The longest path
	// needs half of it; forty links that each wander up and down in it would take seconds.
	maxWork = 8 << 20
)

// intent says how the last element of a path is treated.
type intent uint8

const (
	follow intent = 1 << iota // a symbolic link is followed
	create                    // it is to be opened, and made if missing
)

func followIf(yes bool) intent {
	if yes {
		return follow
	}
	return 0
}

func (t *Tree) checkPath(path string) error {
	switch {
	case t.closed.Load():
		return abi.EBADF
	case path == "":
		return abi.ENOENT
	case len(path) > volume.MaxPath:
		return abi.ENAMETOOLONG
	case strings.IndexByte(path, 0) >= 0:
		return abi.EINVAL
	}
	return nil
}

// at runs call on the place that path leads to. Most paths hold no link, so it tries the path as it
// stands, and resolves it only if the volume objects.
func at[T any](t *Tree, path string, how intent, call func(place) (T, error)) (result T, err error) {
	if err := t.checkPath(path); err != nil {
		return result, err
	}
	if name, ok := plain(path); ok {
		if result, err = call(t.locate(name)); err != abi.ELOOP {
			return result, err
		}
	}
	name, err := t.resolve(path, how)
	if err != nil {
		return result, err
	}
	return call(t.locate(name))
}

// do is at for a call with no result.
func (t *Tree) do(path string, how intent, call func(place) error) error {
	_, err := at(t, path, how, func(p place) (struct{}, error) { return struct{}{}, call(p) })
	return err
}

// plain returns the clean name for a path whose meaning is clear from its text, links apart.
func plain(path string) (name string, ok bool) {
	name = strings.TrimPrefix(path, "/")
	clean := true
	for rest, more := name, name != ""; more; {
		var element string
		element, rest, more = strings.Cut(rest, "/")
		switch {
		case element == ".." || len(element) > volume.MaxName:
			return "", false
		case element != "" && element != ".":
		case !more: // it has to be a directory
			return "", false
		default:
			clean = false
		}
	}
	if clean {
		return name, true
	}
	var b strings.Builder
	b.Grow(len(name))
	for element := range strings.SplitSeq(name, "/") {
		if element != "" && element != "." {
			b.WriteByte('/')
			b.WriteString(element)
		}
	}
	return b.String()[1:], true
}

// resolver walks a path one element at a time, as Linux does.
type resolver struct {
	tree        *Tree
	name        string // reached so far: clean, and free of links
	rest        string
	links, work int
}

// resolve returns the clean name, free of links, that path leads to. The last element need not exist.
func (t *Tree) resolve(path string, how intent) (string, error) {
	r := resolver{tree: t, rest: path}
	if how&create == 0 {
		r.leap()
	}
	for {
		r.rest = strings.TrimLeft(r.rest, "/")
		if r.rest == "" {
			return r.name, nil
		}
		element, _, _ := strings.Cut(r.rest, "/")
		r.rest = r.rest[len(element):]
		if r.work += len(r.name); r.work > maxWork {
			return "", abi.ELOOP
		}
		if err := r.step(element, how); err != nil {
			return "", err
		}
	}
}

// leap passes the directories that the path begins with in one call, if none of them is a link.
// Otherwise the steps find out what is in the way.
func (r *resolver) leap() {
	end := strings.LastIndexByte(r.rest, '/')
	if dots := strings.Index(r.rest, "/.."); dots >= 0 {
		end = min(end, dots)
	}
	name, ok := plain(r.rest[:max(end, 0)])
	if !ok || name == "" {
		return
	}
	p := r.tree.locate(name)
	if st, err := p.Lstat(p.name); err == nil && st.Mode.IsDir() {
		r.name, r.rest = name, r.rest[end:]
	}
}

func (r *resolver) step(element string, how intent) error {
	slashed := r.rest != ""
	last := strings.TrimLeft(r.rest, "/") == ""
	next := volume.Join(r.name, element)
	switch {
	case element == ".":
		return r.search()
	case element == "..":
		err := r.search()
		r.name = volume.Parent(r.name)
		return err
	case last && slashed && how&create != 0:
		return cmp.Or(r.search(), error(abi.EISDIR))
	case len(element) > volume.MaxName || len(next) > volume.MaxPath:
		return cmp.Or(r.search(), error(abi.ENAMETOOLONG))
	case !slashed && how&follow == 0:
		r.name = next
		return nil
	}
	p := r.tree.locate(next)
	st, err := p.Lstat(p.name)
	switch {
	case err == abi.ENOENT && !slashed:
	case err != nil:
		return err
	case st.Mode.IsSymlink():
		return r.jump(p)
	case slashed && !st.Mode.IsDir():
		return abi.ENOTDIR
	}
	r.name = next
	return nil
}

// search checks the permission to look up a name in the directory reached.
func (r *resolver) search() error {
	p := r.tree.locate(r.name)
	return p.Access(p.name, abi.AccessExecute)
}

// jump puts a link's target in front of the rest of the path. An absolute one starts again from the
// sandbox's root, never the host's.
func (r *resolver) jump(link place) error {
	if r.links++; r.links > maxLinks {
		return abi.ELOOP
	}
	target, err := link.Readlink(link.name)
	switch {
	case err != nil:
		return err
	case target == "" || strings.IndexByte(target, 0) >= 0:
		return abi.ENOENT
	case target[0] == '/':
		r.name = ""
	}
	r.rest = target + r.rest
	return nil
}
