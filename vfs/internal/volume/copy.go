package volume

import (
	"cmp"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Copy copies the directories, files and symbolic links of src into dst, with their modes and
// times. Files that are hard links of one another stay so.
func Copy(dst Volume, src Reader) error {
	type directory struct {
		name string
		stat *abi.Stat
	}
	dirs, firstNames := []directory{{}}, make(map[uint64]string)
	for i := 0; i < len(dirs); i++ {
		entries, err := src.ReadDir(dirs[i].name, true)
		for _, e := range entries {
			switch name, st := Join(dirs[i].name, e.Name), e.Stat; {
			case st == nil || err != nil:
			case st.Mode.IsDir():
				dirs = append(dirs, directory{name, st})
				if err = dst.Mkdir(name, 0o700); err == abi.EEXIST {
					err = nil
				}
			case firstNames[st.Ino] != "":
				err = dst.Link(firstNames[st.Ino], name)
			default:
				if err = copyFile(dst, src, name, st); st.Nlink > 1 {
					firstNames[st.Ino] = name
				}
			}
		}
		if err != nil {
			return err
		}
	}
	for _, dir := range slices.Backward(dirs[1:]) {
		if err := cmp.Or(dst.Chtimes(dir.name, dir.stat.Atime, dir.stat.Mtime), dst.Chmod(dir.name, dir.stat.Mode.Perm())); err != nil {
			return err
		}
	}
	return nil
}

// copyFile leaves out sockets and the like, which mean nothing without their processes.
func copyFile(dst Volume, src Reader, name string, st *abi.Stat) (err error) {
	switch {
	case st.Mode.IsSymlink():
		var target string
		if target, err = src.Readlink(name); err == nil {
			err = dst.Symlink(target, name)
		}
	case st.Mode.IsRegular():
		err = copyBytes(dst, src, name, st.Mode.Perm())
	default:
		return nil
	}
	if err != nil {
		return err
	}
	return dst.Chtimes(name, st.Atime, st.Mtime)
}

func copyBytes(dst Volume, src Reader, name string, perm abi.Mode) (err error) {
	in, err := src.Open(name, abi.OpenRead, 0)
	if err != nil {
		return err
	}
	defer in.Close()
	out, err := dst.Open(name, abi.OpenReplace, perm)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, out.Close()) }()
	buf := make([]byte, 32<<10)
	for offset := int64(0); ; {
		n, err := in.ReadAt(buf, offset)
		if n == 0 || err != nil {
			return err
		}
		if _, err := out.WriteAt(buf[:n], offset); err != nil {
			return err
		}
		offset += int64(n)
	}
}
