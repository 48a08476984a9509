package wasm

import (
	"bytes"
	"errors"
	"strings"
)

// crashLog takes what a guest's Go runtime prints, which is only ever why it is about to die.
type crashLog struct{ text []byte }

func (l *crashLog) Write(b []byte) (int, error) {
	const keep = 2 << 10
	l.text = append(l.text, b[:min(len(b), keep-len(l.text))]...)
	return len(b), nil
}

// explain returns the cause that the log gives for err, or else err.
func (l *crashLog) explain(err error) error {
	if cause := l.cause(); cause != nil {
		return cause
	}
	return err
}

// cause returns nil until a whole line has said what went wrong.
func (l *crashLog) cause() error {
	const maxCause = 200
	for line := range bytes.Lines(l.text) {
		text, whole := strings.CutSuffix(string(line), "\n")
		switch {
		case !whole && len(text) < maxCause:
		case text == "fatal error: stack overflow":
			return ErrStackOverflow
		case strings.HasPrefix(text, "fatal error: ") && strings.Contains(text, "out of memory"):
			return ErrOutOfMemory
		case strings.HasPrefix(text, "fatal error: "), strings.HasPrefix(text, "panic: "):
			return errors.New(text[:min(len(text), maxCause)])
		}
	}
	return nil
}
