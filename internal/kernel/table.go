package kernel

import (
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/nacre-sh/nacre/internal/abi"
)

// stream is what a descriptor leads to. Methods that take a Process may block it or end it.
type stream interface {
	read(p *Process, b []byte) (int, error)
	write(p *Process, b []byte) (int, error)
	// readable returns nil if read would not block, and else a channel that tells when to ask again.
	readable() <-chan struct{}
	stat() (abi.Stat, error)
	close() error
}

// openFile is a stream and its access mode, shared by the descriptors that were copied from one.
type openFile struct {
	stream
	flags abi.OpenFlags
	refs  atomic.Int32
	// counter is the Kernel's count of open files, if this one is in it.
	counter *atomic.Int64
}

func (f *openFile) retain() *openFile {
	f.refs.Add(1)
	return f
}

func (f *openFile) release() error {
	if f.refs.Add(-1) > 0 {
		return nil
	}
	if f.counter != nil {
		f.counter.Add(-1)
	}
	return f.close()
}

// table is a process's descriptors. Unused numbers hold nil.
type table struct {
	script  []*openFile // from 0
	private []*openFile // from abi.FirstPrivateFD
}

func (t *table) slot(fd abi.FD) **openFile {
	switch {
	case fd >= 0 && int(fd) < len(t.script):
		return &t.script[fd]
	case fd >= abi.FirstPrivateFD && int(fd-abi.FirstPrivateFD) < len(t.private):
		return &t.private[fd-abi.FirstPrivateFD]
	}
	return nil
}

func (t *table) get(fd abi.FD) (*openFile, error) {
	if slot := t.slot(fd); slot != nil && *slot != nil {
		return *slot, nil
	}
	return nil, abi.EBADF
}

// add gives f the lowest private number.
func (t *table) add(f *openFile) abi.FD {
	i := slices.Index(t.private, nil)
	if i < 0 {
		i, t.private = len(t.private), append(t.private, nil)
	}
	t.private[i] = f.retain()
	return abi.FirstPrivateFD + abi.FD(i)
}

// set makes fd, a script's number, lead to f, or to nothing if f is nil.
func (t *table) set(fd abi.FD, f *openFile) error {
	if fd < 0 || fd >= abi.FirstPrivateFD {
		return abi.EBADF
	}
	for int(fd) >= len(t.script) {
		t.script = append(t.script, nil)
	}
	if f != nil {
		f.retain()
	}
	if old := t.script[fd]; old != nil {
		_ = old.release() // as dup2 does
	}
	t.script[fd] = f
	return nil
}

// inherit returns a child's table.
func (t *table) inherit(redirects []abi.Redirect) (*table, error) {
	child := &table{script: slices.Clone(t.script)}
	for _, f := range child.script {
		if f != nil {
			f.retain()
		}
	}
	for _, r := range redirects {
		f, err := t.get(r.From)
		if err == nil || r.From == abi.NoFD {
			err = child.set(r.To, f)
		}
		if err != nil {
			child.closeAll()
			return nil, err
		}
	}
	return child, nil
}

func (t *table) closePrivate() {
	releaseAll(t.private)
	t.private = nil
}

func (t *table) closeAll() {
	t.closePrivate()
	releaseAll(t.script)
	t.script = nil
}

func releaseAll(files []*openFile) {
	for _, f := range files {
		if f != nil {
			_ = f.release() // as at the end of a process
		}
	}
}

// admit checks that the process may have n more descriptors on as many new files. It comes before
// the opening, which may create or empty a file. Processes that race can each pass the limit once.
func (p *Process) admit(n int) error {
	p.Checkpoint()
	limit := p.kernel.config.Limits.Descriptors
	full := len(p.files.private) >= limit && !slices.Contains(p.files.private, nil)
	if full || p.kernel.openFiles.Load()+int64(n) > int64(limit) {
		p.Notify(LimitReached, "too many open files: the descriptor limit of "+strconv.Itoa(limit)+
			" was reached; close some first")
		return abi.EMFILE
	}
	return nil
}

// install gives a new stream a descriptor.
func (p *Process) install(s stream, flags abi.OpenFlags) abi.FD {
	p.kernel.openFiles.Add(1)
	return p.files.add(&openFile{stream: s, flags: flags, counter: &p.kernel.openFiles})
}
