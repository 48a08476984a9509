package kernel

import (
	"runtime"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// maxTransfer bounds the work between two checks for a kill.
const maxTransfer = 1 << 20

// block is the unit of pipes and copies.
type block [128 << 10]byte

var blocks = sync.Pool{New: func() any { return new(block) }}

// file returns the file of fd, which must have been opened with the given flags.
func (p *Process) file(fd abi.FD, need abi.OpenFlags) (*openFile, error) {
	p.Checkpoint()
	f, err := p.files.get(fd)
	if err == nil && f.flags&need != need {
		return nil, abi.EBADF
	}
	return f, err
}

// Open implements [abi.Kernel].
func (p *Process) Open(path string, flags abi.OpenFlags, perm abi.Mode) (abi.FD, error) {
	path, err := p.absolute(path)
	if err != nil {
		return abi.NoFD, err
	}
	if flags&(abi.OpenRead|abi.OpenWrite) == 0 {
		return abi.NoFD, abi.EINVAL
	}
	if err := p.admit(1); err != nil {
		return abi.NoFD, err
	}
	f, err := p.kernel.config.Tree.Open(path, flags, perm.Perm()&^p.umask)
	if device, ok := err.(*fsys.Device); ok {
		return p.openDevice(device.Name, flags)
	}
	if err != nil {
		return abi.NoFD, err
	}
	return p.install(&seekable{storage: treeFile{f}, appends: flags&abi.OpenAppend != 0}, flags), nil
}

// Close implements [abi.Kernel].
func (p *Process) Close(fd abi.FD) error {
	f, err := p.file(fd, 0)
	if err != nil {
		return err
	}
	*p.files.slot(fd) = nil
	return f.release()
}

// Read implements [abi.Kernel].
func (p *Process) Read(fd abi.FD, b []byte) (int, error) {
	f, err := p.file(fd, abi.OpenRead)
	if err != nil || len(b) == 0 {
		return 0, err
	}
	return f.read(p, b[:min(len(b), maxTransfer)])
}

// Write implements [abi.Kernel].
func (p *Process) Write(fd abi.FD, b []byte) (int, error) {
	f, err := p.file(fd, abi.OpenWrite)
	if err == nil && len(b) == 0 {
		if w, ok := f.stream.(pipeWriter); ok && w.broken() {
			err = abi.EPIPE
		}
	}
	written := 0
	for err == nil && written < len(b) {
		p.Checkpoint()
		var n int
		n, err = f.write(p, b[written:min(len(b), written+maxTransfer)])
		written += n
	}
	return written, err
}

// Copy implements [abi.Kernel].
func (p *Process) Copy(dst, src abi.FD, limit int64) (copied int64, reading bool, err error) {
	buf := blocks.Get().(*block)
	defer blocks.Put(buf)
	for copied != limit {
		room := int64(len(buf))
		if limit >= 0 {
			room = min(room, limit-copied)
		}
		n, err := p.Read(src, buf[:room])
		if n == 0 {
			return copied, err != nil, err
		}
		n, err = p.Write(dst, buf[:n])
		if copied += int64(n); err != nil {
			return copied, false, err
		}
	}
	return copied, false, nil
}

// Poll implements [abi.Kernel].
func (p *Process) Poll(fd abi.FD, timeout time.Duration) (bool, error) {
	f, err := p.file(fd, abi.OpenRead)
	if err != nil {
		return false, err
	}
	changed := f.readable()
	if changed == nil || timeout <= 0 {
		return changed == nil, nil
	}
	timer := time.NewTimer(timeout)
	defer timer.Stop()
	p.rest()
	defer p.Checkpoint()
	for ; changed != nil; changed = f.readable() {
		select {
		case <-changed:
		case <-timer.C:
			return false, nil
		case <-p.done:
			runtime.Goexit()
		}
	}
	return true, nil
}

// Fstat implements [abi.Kernel].
func (p *Process) Fstat(fd abi.FD) (abi.Stat, error) {
	f, err := p.file(fd, 0)
	if err != nil {
		return abi.Stat{}, err
	}
	return f.stat()
}

// Dup implements [abi.Kernel].
func (p *Process) Dup(fd abi.FD) (abi.FD, error) {
	f, err := p.file(fd, 0)
	if err == nil {
		err = p.admit(0)
	}
	if err != nil {
		return abi.NoFD, err
	}
	return p.files.add(f), nil
}

// Dup2 implements [abi.Kernel].
func (p *Process) Dup2(fd, target abi.FD) error {
	f, err := p.file(fd, 0)
	if err != nil {
		return err
	}
	return p.files.set(target, f)
}

// anonymousStat describes a stream that no file system holds.
func anonymousStat(mode abi.Mode, inode uint64) abi.Stat {
	const device = 1 << 62 // apart from every mount's
	now := time.Now().UnixNano()
	return abi.Stat{Dev: device, Ino: inode, Mode: mode, Nlink: 1, Atime: now, Mtime: now, Ctime: now}
}

// newInode numbers such a stream. The low numbers are the devices'.
func (k *Kernel) newInode() uint64 { return 100 + k.lastInode.Add(1) }
