package main

import (
	"cmp"
	"fmt"
	"os"
	"sync"

	"github.com/nacre-sh/nacre/interp"
)

// auditLog appends events to a file as JSON Lines. Each is one write, so processes can share a file.
type auditLog struct {
	file *os.File

	mu  sync.Mutex
	err error
}

func openAuditLog(name string) (*auditLog, error) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, fmt.Errorf("--audit %q: %w; name a file that can be written", name, cause(err))
	}
	return &auditLog{file: file}, nil
}

func (l *auditLog) record(event interp.Event) {
	line, err := encodeJSON(event)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		_, err = l.file.Write(line)
	}
	l.err = cmp.Or(l.err, err)
}

// close reports any event that was lost.
func (l *auditLog) close() error {
	if err := cmp.Or(l.err, l.file.Close()); err != nil {
		return fmt.Errorf("the audit log %q is incomplete: %w", l.file.Name(), cause(err))
	}
	return nil
}
