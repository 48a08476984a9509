package transfer

import (
	"archive/tar"
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// ErrArchive is in the error for an archive that is damaged, or has a member that cannot be taken.
var ErrArchive = errors.New("cannot import the archive")

// Limits bound what an archive may unpack to, even where the tree has no quota.
type Limits struct{ Bytes, Entries int64 }

// MaxArchive is the size of the largest archive that could be within the limits.
func (l Limits) MaxArchive() int64 {
	const perMember, trailer = 2 << 10, 1 << 20
	return l.Bytes + l.Entries*perMember + trailer
}

// Import unpacks a tar, which may be gzipped, into the directory at a clean absolute path, and
// makes that if need be. No member can lead outside it, by its name or through a link. After an
// error nothing has changed, so the tree needs room for a replaced file beside its replacement.
func Import(tree fsys.Tree, dir string, archive io.Reader, limits Limits) error {
	return atomically(tree, func(c *change) error {
		if err := c.mkdirAll(dir); err != nil {
			return err
		}
		i := importer{change: c, root: dir, left: limits, dirs: map[string]*tar.Header{dir: nil}}
		err := i.read(archive, limits.MaxArchive())
		if _, ofTree := errors.AsType[*fs.PathError](err); err != nil && !ofTree {
			return fmt.Errorf("%w: %w", ErrArchive, err)
		} else if err != nil {
			return err
		}
		i.finish()
		return nil
	})
}

type importer struct {
	*change
	root string
	left Limits
	// dirs are known to be directories and not links. Each has its member, if it has had one.
	dirs map[string]*tar.Header
	// replaced are the spare names of the files that members have replaced.
	replaced []string
}

func (i *importer) read(archive io.Reader, maxSize int64) (err error) {
	buffered := bufio.NewReader(archive)
	switch magic, err := buffered.Peek(2); {
	case err == io.EOF:
		return errors.New("it is empty; send a tar, as with curl --data-binary @FILE")
	case err != nil:
		return err
	case string(magic) == "\x1f\x8b":
		if archive, err = gzip.NewReader(buffered); err != nil {
			return err
		}
	default:
		archive = buffered
	}
	plain := &io.LimitedReader{R: archive, N: maxSize}
	for members := tar.NewReader(plain); err == nil; {
		var h *tar.Header
		if h, err = members.Next(); err == nil {
			err = i.add(h, members)
		}
	}
	if err == io.EOF {
		_, err = io.Copy(io.Discard, plain) // gzip's checksum comes last
	}
	switch {
	case plain.N == 0:
		return at(i.root, abi.ENOSPC)
	case err == tar.ErrHeader || err == io.ErrUnexpectedEOF:
		return fmt.Errorf("%w; send a whole tar, plain or gzipped", err)
	}
	return err
}

func (i *importer) add(h *tar.Header, data io.Reader) error {
	if h.Typeflag == tar.TypeXGlobalHeader {
		return nil
	}
	name, err := i.locate(h.Name)
	if err != nil {
		return err
	}
	if err := i.spend(name, max(h.Size, 0)); err != nil {
		return err
	}
	if h.Typeflag == tar.TypeLink && path.Clean(h.Linkname) == path.Clean(h.Name) {
		return nil // tar was given the file twice
	}
	if isDir, err := i.clear(name); err != nil {
		return err
	} else if isDir && h.Typeflag != tar.TypeDir {
		return at(name, abi.EISDIR)
	} else if isDir {
		i.dirs[name] = h
		return nil
	}
	switch h.Typeflag {
	case tar.TypeDir:
		i.dirs[name] = h
		return i.mkdir(name)
	case tar.TypeReg, tar.TypeGNUSparse:
		if err := i.create(name, name, permOf(h), data); err != nil {
			return err
		}
		return at(name, i.tree.Chtimes(name, abi.KeepTime, h.ModTime.UnixNano(), false))
	case tar.TypeSymlink:
		return i.linked(name, i.tree.Symlink(h.Linkname, name))
	case tar.TypeLink:
		target, err := i.locate(h.Linkname)
		if err != nil {
			return err
		}
		return i.linked(name, i.tree.Link(target, name))
	}
	return fmt.Errorf("%q is not a file, a directory or a link; leave it out", h.Name)
}

func (i *importer) spend(name string, bytes int64) error {
	if i.left.Bytes, i.left.Entries = i.left.Bytes-bytes, i.left.Entries-1; i.left.Bytes < 0 || i.left.Entries < 0 {
		return at(name, abi.ENOSPC)
	}
	return nil
}

func (i *importer) linked(name string, err error) error {
	if err == nil {
		i.onUndo(func() error { return i.tree.Unlink(name) })
	}
	return at(name, err)
}

// permOf leaves out setuid, setgid and sticky, as tar does for any user but root.
func permOf(h *tar.Header) abi.Mode { return abi.Mode(h.Mode & 0o777) }

// locate returns the path of a member, and makes the directories on the way to it.
func (i *importer) locate(member string) (string, error) {
	if path.IsAbs(member) || slices.Contains(strings.Split(member, "/"), "..") {
		return "", fmt.Errorf("%q leads outside the directory; make the archive with relative names, as with tar -C DIR .", member)
	}
	name := i.root
	for element := range strings.SplitSeq(path.Clean(member), "/") {
		if err := i.enter(name); err != nil {
			return "", err
		}
		name = path.Join(name, element)
	}
	return name, nil
}

func (i *importer) enter(dir string) error {
	if _, known := i.dirs[dir]; known {
		return nil
	}
	i.dirs[dir] = nil
	switch st, err := i.tree.Stat(dir, false); {
	case err == abi.ENOENT:
		return cmp.Or(i.spend(dir, 0), i.mkdir(dir))
	case err == nil && st.Mode.IsSymlink():
		return fmt.Errorf("a member lies behind the link %q; import into the link's target instead", dir)
	default:
		return at(dir, err)
	}
}

// clear moves aside whatever has a name, unless that is a directory.
func (i *importer) clear(name string) (isDir bool, err error) {
	switch st, err := i.tree.Stat(name, name == i.root); {
	case err == abi.ENOENT:
		return false, nil
	case err != nil || st.Mode.IsDir():
		return err == nil, at(name, err)
	}
	spare := spareName(name)
	if err := i.tree.Rename(name, spare); err != nil {
		return false, at(name, err)
	}
	i.replaced = append(i.replaced, spare)
	i.onUndo(func() error { return i.tree.Rename(spare, name) })
	return false, nil
}

// finish does what cannot be taken back. A directory gets its mode and time last, since they could
// stop or be changed by what goes into it; one that refuses them, such as a mount point, keeps its own.
func (i *importer) finish() {
	for _, spare := range i.replaced {
		_ = i.tree.Unlink(spare) // what could be renamed can be removed
	}
	for _, dir := range slices.Backward(slices.Sorted(maps.Keys(i.dirs))) {
		if h := i.dirs[dir]; h != nil && dir != i.root {
			_ = i.tree.Chtimes(dir, abi.KeepTime, h.ModTime.UnixNano(), false)
			_ = i.tree.Chmod(dir, permOf(h))
		}
	}
}
