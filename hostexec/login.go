package hostexec

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/host"
)

const (
	loginTime      = 10 * time.Second
	maxLoginOutput = 4 << 20
)

// loginEnv returns what a shell exports after its interactive start-up files, as NAME=value.
func loginEnv(ctx context.Context, shell host.LoginShell) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, loginTime)
	defer cancel()
	// The marks set the variables apart from whatever the start-up files print.
	mark := rand.Text()
	var out boundedBuffer
	home, _ := os.UserHomeDir()
	_, err := run(ctx, &host.Command{
		Path:    string(shell),
		Args:    []string{string(shell), "-i", "-l", "-c", "printf " + mark + "; /usr/bin/env -0; printf " + mark},
		Env:     os.Environ(),
		Dir:     home,
		Backend: host.Unconfined,
		Streams: []host.Stream{{Null: true}, {Output: &out}, {Null: true}},
	})
	parts := strings.Split(out.kept.String(), mark)
	switch {
	case err != nil:
		return nil, err
	case len(parts) >= 3:
		// A trace or a title may echo the command, with its marks, before the output.
		return strings.FieldsFunc(parts[len(parts)-2], func(r rune) bool { return r == 0 }), nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s did not finish starting within %v", shell, loginTime)
	}
	return nil, fmt.Errorf("%s did not print its environment", shell)
}

type boundedBuffer struct{ kept bytes.Buffer }

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if b.kept.Len()+len(data) > maxLoginOutput {
		return 0, errors.New("too much output")
	}
	return b.kept.Write(data)
}
