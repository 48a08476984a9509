package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/interp"
)

// printJSON prints the result as one object. With withPatch, that has the Shell's patch as well:
// as a string, and also in base64 if it is not UTF-8.
func printJSON(ctx context.Context, w io.Writer, result interp.Result, shell *interp.Shell, withPatch bool) error {
	object, err := encodeJSON(result)
	if err == nil && withPatch {
		var more []byte
		if more, err = patchJSON(ctx, shell); err == nil {
			object = slices.Concat(bytes.TrimSuffix(object, []byte("}\n")), []byte(","), more[1:])
		}
	}
	if err == nil {
		_, err = w.Write(object)
	}
	return err
}

func patchJSON(ctx context.Context, shell *interp.Shell) ([]byte, error) {
	var patch bytes.Buffer
	if err := shell.Patch(ctx, &patch); err != nil {
		return nil, err
	}
	fields := struct {
		Patch  string `json:"patch"`
		Base64 []byte `json:"patch_base64,omitempty"`
	}{Patch: patch.String()}
	if !utf8.Valid(patch.Bytes()) {
		fields.Base64 = patch.Bytes()
	}
	return encodeJSON(fields)
}

func encodeJSON[T any](value T) ([]byte, error) {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return buf.Bytes(), err
}

// lineEnder passes a script's output on, and can end its last line so that a patch starts on its own.
type lineEnder struct {
	out     io.Writer
	midLine bool
}

func (l *lineEnder) Write(b []byte) (int, error) {
	if len(b) > 0 {
		l.midLine = b[len(b)-1] != '\n'
	}
	return l.out.Write(b)
}

// printPatch prints the Shell's patch after the output so far.
func (l *lineEnder) printPatch(ctx context.Context, shell *interp.Shell) error {
	if l.midLine {
		if _, err := io.WriteString(l.out, "\n"); err != nil {
			return err
		}
	}
	return shell.Patch(ctx, l.out)
}
