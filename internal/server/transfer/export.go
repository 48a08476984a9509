package transfer

import (
	"archive/tar"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// Export writes what a directory holds as a tar, in order of name. It leaves out devices, sockets
// and FIFOs. It checks that it can read everything before it writes anything.
func Export(tree fsys.Tree, dir string, w io.Writer) error {
	err := walk(tree, dir, "", func(name, _ string, st *abi.Stat) error {
		if st.Mode.IsRegular() {
			return at(name, tree.Access(name, abi.AccessRead))
		}
		return nil
	})
	if err != nil {
		return err
	}
	e := exporter{tree: tree, out: tar.NewWriter(w), linked: make(map[[2]uint64]string)}
	if err := walk(tree, dir, "", e.add); err != nil {
		return err
	}
	return e.out.Close()
}

// walk visits everything below dir, with its path and its name in the archive.
func walk(tree fsys.Tree, dir, prefix string, visit func(name, member string, st *abi.Stat) error) error {
	entries, err := tree.ReadDir(dir, true)
	if err != nil {
		return at(dir, err)
	}
	slices.SortFunc(entries, func(a, b abi.DirEntry) int { return strings.Compare(a.Name, b.Name) })
	for _, e := range entries {
		name := path.Join(dir, e.Name)
		switch {
		case !e.Type.IsRegular() && !e.Type.IsDir() && !e.Type.IsSymlink():
		case e.Stat == nil:
			err = at(name, abi.EACCES)
		default:
			if err = visit(name, prefix+e.Name, e.Stat); err == nil && e.Type.IsDir() {
				err = walk(tree, name, prefix+e.Name+"/", visit)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type exporter struct {
	tree fsys.Tree
	out  *tar.Writer
	// linked has the first member for each device and inode with several names.
	linked map[[2]uint64]string
}

func (e exporter) add(name, member string, st *abi.Stat) (err error) {
	// GNU's format takes names as bytes, where PAX wants UTF-8.
	h := &tar.Header{Format: tar.FormatGNU, Name: member, Mode: int64(st.Mode.Perm()), ModTime: time.Unix(0, st.Mtime), Uid: abi.UserID, Gid: abi.UserID}
	switch id := [2]uint64{st.Dev, st.Ino}; {
	case st.Mode.IsDir():
		h.Typeflag, h.Name = tar.TypeDir, member+"/"
	case st.Mode.IsSymlink():
		h.Typeflag = tar.TypeSymlink
		if h.Linkname, err = e.tree.Readlink(name); err != nil {
			return at(name, err)
		}
	case e.linked[id] != "":
		h.Typeflag, h.Linkname = tar.TypeLink, e.linked[id]
	default:
		if st.Nlink > 1 {
			e.linked[id] = member
		}
		return e.addFile(name, h)
	}
	return e.out.WriteHeader(h)
}

func (e exporter) addFile(name string, h *tar.Header) error {
	f, err := Open(e.tree, name)
	if err != nil {
		return err
	}
	defer f.Close()
	h.Typeflag, h.Size = tar.TypeReg, f.Size()
	if err = e.out.WriteHeader(h); err == nil {
		_, err = io.Copy(e.out, f)
	}
	return err
}
