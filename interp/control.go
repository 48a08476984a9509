package interp

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp/internal/hostprog"
	"github.com/nacre-sh/nacre/policy"
)

func init() {
	control.Provide((*Shell).controls)
	control.ProvideEngine(func(e *Engine) control.Engine { return control.Engine{LimitWarm: e.backend.limitWarm} })
}

func (s *Shell) controls() control.Shell[Request, Result] {
	return control.Shell[Request, Result]{
		Run: s.run, CopyState: s.state.get, SetState: s.state.set,
		Kernel: s.kernel, MeterFiles: s.tree.Meter, Journal: s.tree.Journal,
		Facts: control.Facts{
			Policy: s.config.Policy, Dir: s.dir, Tree: s.tree, Mounts: s.config.Mounts,
			Builtins: s.engine.programs.Names(), Commands: slices.Sorted(maps.Keys(s.config.Commands)),
		},
	}
}

// under returns the Shell as one run is to see it. All but the policy and the environment is shared.
func (s *Shell) under(ctx context.Context, options control.Options) (_ *Shell, err error) {
	mode := s.config.Policy.Env.Mode
	ownEnv := options.EnvMode != "" && mode != "" && mode != policy.EnvMinimal
	if !options.Operator && !ownEnv {
		return s, nil
	}
	view := *s
	p := &view.config.Policy
	if options.Operator {
		p.Allow, p.Deny, p.SingleCommand = nil, nil, false
	}
	if ownEnv {
		var hostEnv []string
		p.Env.Mode = options.EnvMode
		hostEnv, view.loginFailure = s.engine.login.HostEnv(ctx, p)
		environment := hostprog.NewEnvironment(defaultEnv, p.Env, hostEnv, s.config.Env)
		view.hosts = s.hosts.With(environment)
		view.env, err = envPairs(environment.First)
	}
	return &view, err
}

// savedState is the shell guest's encoding of itself, which is empty until a run has ended.
// Only the holder of the Shell's turn sets it.
type savedState struct {
	mu      sync.Mutex
	encoded []byte
}

func (s *savedState) get() []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.encoded
}

func (s *savedState) set(encoded []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.encoded = encoded
}
