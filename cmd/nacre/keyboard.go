package main

import (
	"io"
	"sync"
)

// keyboard shares a terminal between the prompt and the commands. A read cannot be called off, so
// one that a command leaves waiting is kept for the next reader, and no line is lost.
type keyboard struct {
	terminal io.Reader
	arrived  chan typed

	mu      sync.Mutex // held by the one reader
	reading bool
	unread  []byte
}

type typed struct {
	keys []byte
	err  error
}

func newKeyboard(terminal io.Reader) *keyboard {
	return &keyboard{terminal: terminal, arrived: make(chan typed, 1)}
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
	if len(r.unread) == 0 {
		if !r.reading {
			r.reading = true
			go r.fetch()
		}
		select {
		case <-r.done:
			return 0, io.EOF
		case t := <-r.arrived:
			if r.reading, r.unread = false, t.keys; len(t.keys) == 0 {
				return 0, t.err
			}
		}
	}
	n := copy(b, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func (k *keyboard) fetch() {
	keys := make([]byte, 4096)
	n, err := k.terminal.Read(keys)
	k.arrived <- typed{keys[:n], err}
}
