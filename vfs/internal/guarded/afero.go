package guarded

import (
	"io/fs"
	"os"
	"path"
	"reflect"
	"sync"
	"time"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// OpenAfero serves any afero file system, one call at a time. It also reports whether that keeps
// its files in this process's memory, as far as can be told.
func OpenAfero(files afero.Fs, dev uint64) (v volume.Volume, inMemory bool, err error) {
	b := &aferoBackend{fs: files, lock: acquireLock(files), root: "/"}
	g := &guarded{view{backend: b, dev: dev}, b.lock}
	err = g.do(func(backend) error {
		info, err := b.Lstat(".")
		if err != nil {
			// One made from an fs.FS takes only relative names, and often leaves modes unset.
			b.root, g.view.granted = "", 0o444
			info, err = b.Lstat(".")
		}
		if err == nil && !info.IsDir() {
			err = abi.ENOTDIR
		}
		_, inMemory = info.(*mem.FileInfo)
		return err
	})
	if err != nil {
		g.Close()
		return nil, false, err
	}
	return g, inMemory, nil
}

// sharedLock is the lock of one afero.Fs, however many Shells mount it.
type sharedLock struct {
	sync.Mutex
	key   afero.Fs // nil if it cannot be a key
	users int
}

var locks = struct {
	sync.Mutex
	of map[afero.Fs]*sharedLock
}{of: make(map[afero.Fs]*sharedLock)}

func acquireLock(files afero.Fs) *sharedLock {
	if !reflect.ValueOf(files).Comparable() {
		return new(sharedLock)
	}
	locks.Lock()
	defer locks.Unlock()
	lock := locks.of[files]
	if lock == nil {
		lock = &sharedLock{key: files}
		locks.of[files] = lock
	}
	lock.users++
	return lock
}

func (l *sharedLock) release() {
	locks.Lock()
	defer locks.Unlock()
	if l.users--; l.users == 0 {
		delete(locks.of, l.key)
	}
}

type aferoBackend struct {
	fs   afero.Fs
	lock *sharedLock
	root string
}

func (b *aferoBackend) path(name string) string { return path.Join(b.root, name) }

func (b *aferoBackend) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	if flag == os.O_RDONLY {
		return b.fs.Open(b.path(name)) // MemMapFs.OpenFile would want the permission to write
	}
	return b.fs.OpenFile(b.path(name), flag, perm)
}

func (b *aferoBackend) Lstat(name string) (info fs.FileInfo, err error) {
	if misread(name) {
		return nil, fs.ErrInvalid
	}
	if lstater, ok := b.fs.(afero.Lstater); ok && name != "." {
		info, _, err = lstater.LstatIfPossible(b.path(name))
		return info, err
	}
	return b.fs.Stat(b.path(name))
}

func (b *aferoBackend) Readlink(name string) (string, error) {
	if reader, ok := b.fs.(afero.LinkReader); ok {
		return reader.ReadlinkIfPossible(b.path(name))
	}
	return "", abi.ENOTSUP
}

// Symlink keeps the link only if it reads back as it was written: BasePathFs puts a host path in it.
func (b *aferoBackend) Symlink(target, name string) error {
	linker, ok := b.fs.(afero.Linker)
	if !ok {
		return abi.EPERM
	}
	if err := volume.Errno(linker.SymlinkIfPossible(target, b.path(name))); err != nil {
		if err == abi.EIO { // afero.ErrNoSymlink, from a wrapper
			return abi.EPERM
		}
		return err
	}
	if written, err := b.Readlink(name); err == nil && written == target {
		return nil
	}
	if err := b.Remove(name); err != nil {
		return err
	}
	return abi.EPERM
}

func (b *aferoBackend) Link(_, _ string) error       { return abi.EPERM }
func (b *aferoBackend) Remove(name string) error     { return b.fs.Remove(b.path(name)) }
func (b *aferoBackend) Rename(from, to string) error { return b.fs.Rename(b.path(from), b.path(to)) }

func (b *aferoBackend) Mkdir(name string, perm fs.FileMode) error {
	return b.fs.Mkdir(b.path(name), perm)
}

func (b *aferoBackend) Chmod(name string, mode fs.FileMode) error {
	return b.fs.Chmod(b.path(name), mode)
}

func (b *aferoBackend) Chtimes(name string, atime, mtime time.Time) error {
	return b.fs.Chtimes(b.path(name), atime, mtime)
}

func (b *aferoBackend) Close() error {
	b.lock.release()
	return nil
}
