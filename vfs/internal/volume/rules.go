package volume

import "github.com/nacre-sh/nacre/internal/abi"

// View is what the rules need to see of a volume. It must hold still while they look.
type View interface {
	Lstat(name string) (abi.Stat, error)
	ReadDir(name string, stat bool) ([]abi.DirEntry, error)
}

// The Check functions give the error that Linux would give an unprivileged owner, in Linux's order.

// CheckAccess applies the owner's permission bits.
func CheckAccess(mode abi.Mode, want abi.Access) error {
	switch {
	case mode.IsSymlink():
		return abi.ELOOP
	case abi.Access(mode>>6)&want != want:
		return abi.EACCES
	}
	return nil
}

// CheckDir says whether a path can go on through a file of this mode, permissions apart.
func CheckDir(mode abi.Mode) error {
	switch {
	case mode.IsDir():
		return nil
	case mode.IsSymlink():
		return abi.ELOOP
	}
	return abi.ENOTDIR
}

// Writes reports whether flags ask to change a file that exists.
func Writes(flags abi.OpenFlags) bool { return flags&(abi.OpenWrite|abi.OpenTruncate) != 0 }

// OnlyReads reports whether an Open with flags can neither change a file nor make one.
func OnlyReads(flags abi.OpenFlags) bool { return !Writes(flags) && flags&abi.OpenCreate == 0 }

// Exclusive reports whether flags insist on a new file.
func Exclusive(flags abi.OpenFlags) bool {
	const both = abi.OpenCreate | abi.OpenExclusive
	return flags&both == both
}

// CheckOpenType says whether an existing file of this type can be opened with flags.
func CheckOpenType(mode abi.Mode, flags abi.OpenFlags) error {
	switch {
	case Exclusive(flags):
		return abi.EEXIST
	case mode.IsSymlink():
		return abi.ELOOP
	case mode.IsDir() && !OnlyReads(flags):
		return abi.EISDIR
	case !mode.IsDir() && !mode.IsRegular():
		return abi.EACCES // a FIFO, socket or device leads out of the sandbox, and can block
	}
	return nil
}

// CheckOpen says whether name can be opened with flags, and whether it has to be made.
func CheckOpen(v View, name string, flags abi.OpenFlags) (create bool, err error) {
	st, err := v.Lstat(name)
	if err == abi.ENOENT && flags&abi.OpenCreate != 0 {
		return true, checkParent(v, name)
	}
	if err != nil {
		return false, err
	}
	if err := CheckOpenType(st.Mode, flags); err != nil {
		return false, err
	}
	var want abi.Access
	if flags&abi.OpenRead != 0 {
		want |= abi.AccessRead
	}
	if Writes(flags) {
		want |= abi.AccessWrite
	}
	return false, CheckAccess(st.Mode, want)
}

// CheckCreate says whether name can be added to its directory.
func CheckCreate(v View, name string) error {
	if err := CheckAbsent(v, name); err != nil {
		return err
	}
	return checkParent(v, name)
}

// CheckAbsent says whether name is free, in a directory that exists.
func CheckAbsent(v View, name string) error {
	_, found, err := lookUp(v, name)
	if found {
		return abi.EEXIST
	}
	return err
}

// CheckLink says whether to can become another name of from.
func CheckLink(v View, from, to string) error {
	st, err := v.Lstat(from)
	if err == nil {
		err = CheckCreate(v, to)
	}
	if err == nil && st.Mode.IsDir() {
		return abi.EPERM
	}
	return err
}

// CheckRemove says whether name can be removed by a call meant for a directory, or for anything else.
func CheckRemove(v View, name string, dir bool) error {
	st, err := v.Lstat(name)
	if err == nil {
		err = checkRemoveType(v, name, st.Mode, dir)
	}
	if err == nil && dir {
		return checkEmpty(v, name)
	}
	return err
}

// CheckRename says whether from can be renamed. If both names are one file, there is nothing to do.
func CheckRename(v View, from, to string) (same bool, err error) {
	source, found, err := lookUp(v, from)
	if err != nil {
		return false, err
	}
	target, replaces, err := lookUp(v, to)
	switch {
	case err != nil:
		return false, err
	case !found:
		return false, abi.ENOENT
	case Below(to, from):
		return false, abi.EINVAL
	case Below(from, to):
		return false, abi.ENOTEMPTY
	case replaces && source.SameFile(&target):
		return true, nil
	}
	if err := checkParent(v, from); err != nil {
		return false, err
	}
	dir := source.Mode.IsDir()
	if replaces {
		err = checkRemoveType(v, to, target.Mode, dir)
	} else {
		err = checkParent(v, to)
	}
	if err == nil && dir && Parent(from) != Parent(to) {
		err = CheckAccess(source.Mode, abi.AccessWrite) // its ".." changes
	}
	if err == nil && dir && replaces {
		err = checkEmpty(v, to)
	}
	return false, err
}

// lookUp is Lstat, but it is no error for the last element alone to be missing.
func lookUp(v View, name string) (st abi.Stat, found bool, err error) {
	st, err = v.Lstat(name)
	if err == abi.ENOENT {
		_, err = v.Lstat(Parent(name))
		return st, false, err
	}
	return st, err == nil, err
}

func checkParent(v View, name string) error {
	st, err := v.Lstat(Parent(name))
	if err != nil {
		return err
	}
	return CheckAccess(st.Mode, abi.AccessWrite|abi.AccessExecute)
}

func checkRemoveType(v View, name string, mode abi.Mode, dir bool) error {
	switch err := checkParent(v, name); {
	case err != nil:
		return err
	case dir && !mode.IsDir():
		return abi.ENOTDIR
	case !dir && mode.IsDir():
		return abi.EISDIR
	}
	return nil
}

func checkEmpty(v View, name string) error {
	entries, err := v.ReadDir(name, false)
	if len(entries) > 0 {
		return abi.ENOTEMPTY
	}
	return err
}
