package archive

import (
	"encoding/hex"
	"path"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// newFile is a file being made. If its name is taken, it has another until it is whole, so that a
// failure keeps what was there, and so that nothing is ever written through a link.
type newFile struct {
	*command.Writer
	p           *command.Proc
	path, final string
}

// createFile starts a file. Unless it may replace one, it gives EEXIST for a name that is taken.
func createFile(p *command.Proc, name string, perm abi.Mode, replace bool) (*newFile, error) {
	for f := (&newFile{p: p, path: name, final: name}); ; {
		fd, err := p.Open(f.path, abi.OpenWrite|abi.OpenCreate|abi.OpenExclusive, perm)
		if err == nil {
			f.Writer = p.NewWriter(fd)
			return f, nil
		}
		if err != abi.EEXIST || !replace {
			return nil, err
		}
		var random [6]byte
		p.Random(random[:])
		dir, _ := path.Split(name)
		f.path = dir + ".part" + hex.EncodeToString(random[:])
	}
}

func (f *newFile) replaces() bool { return f.path != f.final }

// commit gives the file its name, or else discards it.
func (f *newFile) commit() error {
	err := f.Close()
	if err == nil && f.replaces() {
		if err = f.p.Rename(f.path, f.final); err == abi.EISDIR {
			if err = abi.EEXIST; f.p.Rmdir(f.final) == nil {
				err = f.p.Rename(f.path, f.final)
			}
		}
	}
	if err != nil {
		_ = f.p.Unlink(f.path) // the first failure is the one to report
	}
	return err
}

// discard removes the file after a failure, which the caller reports.
func (f *newFile) discard() {
	_ = f.Close()
	_ = f.p.Unlink(f.path)
}
