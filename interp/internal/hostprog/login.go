package hostprog

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/internal/wiring"
	"github.com/nacre-sh/nacre/policy"
)

// Login remembers what the user's login shell exports. The zero value has not asked yet.
type Login struct {
	mu    sync.Mutex
	asked bool
	env   []string
	err   error
}

// HostEnv returns the host's environment as p's mode has it. With an error it returns the
// process's own, which is still fit to use.
func (l *Login) HostEnv(ctx context.Context, p *policy.Policy) ([]string, error) {
	mode := p.Env.Mode
	minimal := mode == "" || mode == policy.EnvMinimal
	switch {
	case minimal && len(p.Host)+len(p.Env.Pass) == 0:
		return nil, nil
	case minimal || mode == policy.EnvAll || len(p.Host) == 0:
		return os.Environ(), nil
	}
	env, err := l.capture(ctx, mode == policy.EnvLoginFresh)
	switch {
	case err != nil:
		return os.Environ(), fmt.Errorf("the login environment is not available (%w), so this process's own is in use", err)
	case mode == policy.EnvLoginMinimal:
		isOther := func(pair string) bool { return !strings.HasPrefix(pair, "PATH=") }
		return append(os.Environ(), slices.DeleteFunc(slices.Clone(env), isOther)...), nil
	}
	return env, nil
}

func (l *Login) capture(ctx context.Context, again bool) (env []string, err error) {
	shell := host.LoginShell(cmp.Or(os.Getenv("SHELL"), "/bin/sh"))
	if again { // outside the lock, so that no other Shell waits for it
		env, err = wiring.LoginEnv(ctx, shell)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case again:
	case l.asked:
		return l.env, l.err
	default:
		env, err = wiring.LoginEnv(ctx, shell)
	}
	if ctx.Err() == nil {
		l.asked, l.env, l.err = true, env, err
	}
	return env, err
}
