package transfer

import (
	"io"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// File reads a regular file, as far as it went when it was opened.
type File struct {
	*io.SectionReader
	io.Closer
}

// Open opens the regular file at an absolute path. It follows links.
func Open(tree fsys.Tree, name string) (File, error) {
	f, err := tree.Open(name, abi.OpenRead, 0)
	if err != nil {
		return File{}, at(name, err)
	}
	st, err := f.Stat()
	if err == nil && st.Mode.IsDir() {
		err = abi.EISDIR
	}
	if err != nil {
		f.Close()
		return File{}, at(name, err)
	}
	return File{io.NewSectionReader(namedFile{f, name}, 0, st.Size), f}, nil
}

// namedFile gives a file of the tree the contracts of package io.
type namedFile struct {
	file fsys.File
	name string
}

func (f namedFile) WriteAt(b []byte, offset int64) (int, error) {
	n, err := f.file.WriteAt(b, offset)
	return n, at(f.name, err)
}

// ReadAt is only asked for what the file held when it was opened, so its end is an error.
func (f namedFile) ReadAt(b []byte, offset int64) (done int, err error) {
	for done < len(b) {
		n, err := f.file.ReadAt(b[done:], offset+int64(done))
		if done += n; err != nil {
			return done, at(f.name, err)
		} else if n == 0 {
			return done, io.ErrUnexpectedEOF
		}
	}
	return done, nil
}
