package volume

import (
	"cmp"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// ReadOnly makes a Volume of a Reader. Each write gives EROFS, unless Linux has an earlier objection.
type ReadOnly struct{ Reader }

// Open implements [Volume].
func (r ReadOnly) Open(name string, flags abi.OpenFlags, _ abi.Mode) (fsys.File, error) {
	if !OnlyReads(flags) {
		st, err := r.Lstat(name)
		switch {
		case err == abi.ENOENT && flags&abi.OpenCreate != 0:
			return nil, r.refuseCreate(name)
		case err != nil:
			return nil, err
		}
		if err := CheckOpenType(st.Mode, flags); err != nil {
			return nil, err
		}
		if Writes(flags) {
			return nil, abi.EROFS
		}
	}
	return r.Reader.Open(name, abi.OpenRead, 0)
}

// Access implements [Volume].
func (r ReadOnly) Access(name string, want abi.Access) error {
	if want&abi.AccessWrite != 0 {
		return r.refuseChange(name)
	}
	return r.Reader.Access(name, want)
}

// StatFS implements [Volume].
func (r ReadOnly) StatFS() (abi.FSStat, error) {
	st, err := r.Reader.StatFS()
	st.ReadOnly = true
	return st, err
}

// Mkdir implements [Volume].
func (r ReadOnly) Mkdir(name string, _ abi.Mode) error { return r.refuseCreate(name) }

// Symlink implements [Volume].
func (r ReadOnly) Symlink(_, name string) error { return r.refuseCreate(name) }

// Link implements [Volume].
func (r ReadOnly) Link(from, to string) error {
	_, err := r.Lstat(from)
	return cmp.Or(err, r.refuseCreate(to))
}

// Unlink implements [Volume]. Linux gives EROFS even for a missing file, which rm turns back into ENOENT.
func (r ReadOnly) Unlink(name string) error { return r.refuseIfFound(name) }

// Rmdir implements [Volume].
func (r ReadOnly) Rmdir(name string) error { return r.refuseIfParentFound(name) }

// Rename implements [Volume].
func (r ReadOnly) Rename(from, to string) error {
	if err := r.refuseIfParentFound(from); err != abi.EROFS {
		return err
	}
	return r.refuseIfParentFound(to)
}

// Chmod implements [Volume].
func (r ReadOnly) Chmod(name string, _ abi.Mode) error { return r.refuseChange(name) }

// Chtimes implements [Volume].
func (r ReadOnly) Chtimes(name string, _, _ int64) error { return r.refuseIfFound(name) }

func (r ReadOnly) refuseCreate(name string) error { return refuse(CheckAbsent(r, name)) }

func (r ReadOnly) refuseChange(name string) error {
	st, err := r.Lstat(name)
	return refuse(cmp.Or(err, CheckAccess(st.Mode, 0)))
}

func (r ReadOnly) refuseIfFound(name string) error {
	_, err := r.Lstat(name)
	return refuse(err)
}

func (r ReadOnly) refuseIfParentFound(name string) error {
	_, _, err := lookUp(r, name)
	return refuse(err)
}

func refuse(earlier error) error { return cmp.Or(earlier, error(abi.EROFS)) }
