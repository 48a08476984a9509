package main

import (
	"bytes"
	"io"
	"sync"
)

const (
	// foldKey is Ctrl+B. Pressed twice, it folds the running command into a job.
	foldKey = '\x02'
	// maxTypedAhead bounds the reads that wait for a reader.
	maxTypedAhead = 256
)

// keyboard shares a terminal between the prompt and the commands. A read cannot be called off, so
// one that a command leaves waiting is kept for the next reader, and no line is lost.
type keyboard struct {
	terminal io.Reader

	mu      sync.Mutex
	reading bool
	unread  []typed
	arrived chan struct{} // closed, and replaced, after each read
	// fold is set while a command runs. armed says that the last key was foldKey.
	fold  chan struct{}
	armed bool
}

type typed struct {
	keys []byte
	err  error
}

func newKeyboard(terminal io.Reader) *keyboard {
	return &keyboard{terminal: terminal, arrived: make(chan struct{})}
}

// watchForFold reads ahead until stop is called, and closes fold at two foldKeys in a row.
func (k *keyboard) watchForFold() (fold <-chan struct{}, stop func()) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.fold, k.armed = make(chan struct{}), false
	k.requestLocked()
	return k.fold, func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.fold = nil
	}
}

func (k *keyboard) requestLocked() {
	if !k.reading {
		k.reading = true
		go k.fetch()
	}
}

func (k *keyboard) fetch() {
	keys := make([]byte, 4096)
	n, err := k.terminal.Read(keys)
	k.mu.Lock()
	defer k.mu.Unlock()
	if keys = k.withoutFoldKeysLocked(keys[:n]); len(keys) > 0 || err != nil {
		k.unread = append(k.unread, typed{keys, err})
	}
	close(k.arrived)
	k.reading, k.arrived = false, make(chan struct{})
	if k.fold != nil && err == nil && len(k.unread) < maxTypedAhead {
		k.requestLocked()
	}
}

func (k *keyboard) withoutFoldKeysLocked(keys []byte) []byte {
	if k.fold == nil {
		return keys
	}
	for _, key := range keys {
		if key == foldKey && k.armed {
			close(k.fold)
			k.fold = nil
			break
		}
		k.armed = key == foldKey
	}
	return bytes.ReplaceAll(keys, []byte{foldKey}, nil)
}

// until returns a reader that is at its end once done is closed.
func (k *keyboard) until(done <-chan struct{}) io.Reader { return keyboardReader{k, done} }

type keyboardReader struct {
	*keyboard
	done <-chan struct{}
}

func (r keyboardReader) Read(b []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for len(r.unread) == 0 && !isClosed(r.done) {
		r.requestLocked()
		arrived := r.arrived
		r.mu.Unlock()
		select {
		case <-r.done:
		case <-arrived:
		}
		r.mu.Lock()
	}
	if isClosed(r.done) {
		return 0, io.EOF
	}
	next := &r.unread[0]
	n, err := copy(b, next.keys), next.err
	if next.keys = next.keys[n:]; len(next.keys) > 0 {
		return n, nil
	}
	if r.unread = r.unread[1:]; r.fold != nil {
		r.requestLocked()
	}
	return n, err
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
