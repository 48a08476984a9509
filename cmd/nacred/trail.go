package main

import (
	"fmt"
	"log/slog"
	"os"

	"github.com/nacre-sh/nacre/internal/server/journal"
)

// trail is the audit trail, in a file of its own or else in the log.
type trail struct {
	*journal.Audit
	lines *journal.Writer
	name  string
	file  *os.File
}

func openTrail(name string, logLines *journal.Writer, log *slog.Logger) (*trail, error) {
	t := &trail{name: name, lines: logLines}
	if name != "" {
		t.lines = journal.NewWriter(nil, func(err error) { log.Error("the audit trail is losing lines", "error", err) })
	}
	t.Audit = journal.NewAudit(t.lines)
	return t, t.reopen()
}

// reopen lets the file be rotated.
func (t *trail) reopen() error {
	if t.name == "" {
		return nil
	}
	file, err := os.OpenFile(t.name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return fmt.Errorf("--audit: %w; name a file that can be written", err)
	}
	if t.lines.Redirect(file); t.file != nil {
		t.file.Close()
	}
	t.file = file
	return nil
}

func (t *trail) close() {
	t.Flush()
	if t.lines.Flush(); t.file != nil {
		t.file.Close()
	}
}
