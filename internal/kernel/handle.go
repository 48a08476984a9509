package kernel

import (
	"io"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Handle is a process's open file for use by native code: a host program's pumps, or a command of
// the embedder's. Any goroutine may use it. Once the process is killed or the Handle interrupted,
// calls fail with EINTR, where the process's own would end their goroutine.
type Handle struct {
	file *openFile
	// proxy is a process of one descriptor that exists only to be blocked and killed.
	proxy *Process
	owner *Process
	calls sync.WaitGroup
	// ahead, after ReadAhead on a regular file, reads it without moving the offset that others share.
	ahead *readAhead
	// lingers is guarded by Kernel.mu.
	lingers bool
}

// Handles returns a Handle for each inheritable descriptor, by number, and nil for one that is
// closed. Descriptors that share a file share a Handle. They last until the program returns.
func (p *Process) Handles() []*Handle {
	p.leaveThread() // native code blocks without a word
	handles := make([]*Handle, len(p.files.script))
	shared := make(map[*openFile]*Handle)
	for fd, f := range p.files.script {
		if f != nil && shared[f] == nil {
			h := &Handle{file: f, owner: p, proxy: newProcess(p.run, nil, abi.Start{})}
			h.proxy.files = &table{script: []*openFile{f}}
			shared[f] = h
			p.kernel.mu.Lock()
			p.handles = append(p.handles, h)
			if p.killed.Load() {
				h.proxy.killLocked(abi.SIGKILL)
			}
			p.kernel.mu.Unlock()
		}
		handles[fd] = shared[f]
	}
	return handles
}

// revokeHandles ends the use of the process's Handles, before their files are closed.
func (p *Process) revokeHandles() {
	for _, h := range p.handles {
		h.Interrupt()
		h.calls.Wait()
	}
}

// Interrupt fails the calls in progress and all later ones.
func (h *Handle) Interrupt() {
	h.proxy.kernel.mu.Lock()
	defer h.proxy.kernel.mu.Unlock()
	h.proxy.killLocked(abi.SIGKILL)
}

// Linger keeps the Handle working after a signal has killed the process, for the last words of a
// host program. The caller must then Interrupt it in time. It does not outlast a kill by the run's stop.
func (h *Handle) Linger() {
	h.proxy.kernel.mu.Lock()
	defer h.proxy.kernel.mu.Unlock()
	h.lingers = true
}

// call runs a kernel call on a goroutine of its own, which a kill may end.
func (h *Handle) call(do func(abi.FD, []byte) (int, error), b []byte) (n int, err error) {
	h.proxy.kernel.mu.Lock()
	if h.proxy.killed.Load() {
		h.proxy.kernel.mu.Unlock()
		return 0, abi.EINTR
	}
	h.calls.Add(1)
	h.proxy.kernel.mu.Unlock()

	err = abi.EINTR
	done := make(chan struct{})
	go func() {
		defer h.calls.Done()
		defer close(done)
		defer h.owner.containPanic()
		n, err = do(0, b)
	}()
	<-done
	return n, err
}

// readAhead is a view of a file with an offset of its own, which was start at first.
type readAhead struct {
	seekable
	shared *seekable
	start  int64
}

// ReadAhead says, before any Read, that an Unread will follow the last. Until then a regular file
// keeps its offset, so that a program that never reads it takes nothing from those who do meanwhile.
func (h *Handle) ReadAhead() {
	if shared, ok := h.file.stream.(*seekable); ok && !h.Writable() {
		start, _ := shared.seek(0, io.SeekCurrent) // cannot fail
		h.ahead = &readAhead{seekable{storage: shared.storage, offset: start}, shared, start}
		h.proxy.files.script[0] = &openFile{stream: h.ahead, flags: h.file.flags}
	}
}

// Read implements io.Reader.
func (h *Handle) Read(b []byte) (int, error) {
	n, err := h.call(h.proxy.Read, b)
	if n == 0 && err == nil && len(b) > 0 {
		return 0, io.EOF
	}
	return n, err
}

// Write implements io.Writer.
func (h *Handle) Write(b []byte) (int, error) { return h.call(h.proxy.Write, b) }

// rewinder is a stream that can take back what was last read from it.
type rewinder interface{ rewind(b []byte) }

// Unread gives back the last bytes that Read returned, for the file's next reader.
func (h *Handle) Unread(b []byte) {
	if a := h.ahead; a != nil {
		_, _ = a.shared.seek(a.offset-a.start-int64(len(b)), io.SeekCurrent) // forwards, which cannot fail
	} else if r, ok := h.stream().(rewinder); ok && len(b) > 0 {
		r.rewind(b)
	}
}

func (h *Handle) stream() stream {
	if s, ok := h.file.stream.(consoleStream); ok {
		return s.stream
	}
	return h.file.stream
}

// Readable reports whether the file was opened for reading.
func (h *Handle) Readable() bool { return h.file.flags&abi.OpenRead != 0 }

// Writable reports whether the file was opened for writing.
func (h *Handle) Writable() bool { return h.file.flags&abi.OpenWrite != 0 }

// IsNull reports whether the file is /dev/null, as the input of a run without one is.
func (h *Handle) IsNull() bool { return h.stream() == stream(devNull) }

// IsConsole reports whether the file is one of the run's own standard streams.
func (h *Handle) IsConsole() bool {
	_, ok := h.file.stream.(consoleStream)
	return ok
}
