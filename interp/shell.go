package interp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/size"
	"github.com/nacre-sh/nacre/interp/internal/hostprog"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// ShellConfig configures a Shell. The zero value gives one that sees no file of the host.
type ShellConfig struct {
	Mounts []vfs.Mount
	// Dir is the first working directory: an absolute path in the sandbox. The default is $HOME.
	Dir string
	// Env adds to the first environment, which has HOME, LANG, PATH, SHELL and USER, and nothing
	// of the host's that the policy does not pass.
	Env    map[string]string
	Policy policy.Policy
	// Commands adds commands of the embedder's own, by name. One replaces a utility of that name.
	Commands map[string]Command
	// Approve decides on each command of a host rule that has Ask set. Its context has the values of
	// the one given to Run, and ends with the run, whose time goes on passing meanwhile.
	Approve func(context.Context, Approval) bool
	// Name labels the Shell's audit events.
	Name string
	// Interactive makes the Shell act as one at a prompt: options, traps and descriptors also last
	// from run to run, aliases are expanded, and the EXIT trap waits for "exit".
	Interactive bool
}

// Shell is one agent's terminal. Its directory, variables, functions and files last from run to
// run, while options, traps and descriptors go back to their defaults. It is safe for concurrent
// use: runs take turns.
type Shell struct {
	engine *Engine
	config ShellConfig
	limits policy.Limits // with defaults
	env    []string
	dir    string

	hosts *hostprog.Programs
	// loginFailure is why the environment is not the login shell's, though the policy asks for that.
	loginFailure error

	tree   fsys.Store
	pool   *pool
	kernel *kernel.Kernel

	// turn holds a token while a call uses the Shell.
	turn   chan struct{}
	state  *savedState
	closed chan struct{}
	close  func() error
}

// NewShell returns a Shell, which must be closed.
func (e *Engine) NewShell(ctx context.Context, config ShellConfig) (*Shell, error) {
	return e.newShell(ctx, config, func(c fsys.Config) (fsys.Store, []byte, error) {
		tree, err := newTree(config.Mounts, c)
		return tree, nil, err
	})
}

// origin gives a new Shell its files, and the state that it goes on from, if any.
type origin func(fsys.Config) (tree fsys.Store, state []byte, err error)

func (e *Engine) newShell(ctx context.Context, config ShellConfig, from origin) (*Shell, error) {
	if err := cmp.Or(ctx.Err(), config.Policy.Validate(), checkCommands(config.Commands)); err != nil {
		return nil, err
	}
	config.Commands, config.Policy.Host = maps.Clone(config.Commands), slices.Clone(config.Policy.Host)
	hostEnv, loginFailure := e.login.HostEnv(ctx, &config.Policy)
	environment := hostprog.NewEnvironment(defaultEnv, config.Policy.Env, hostEnv, config.Env)
	env, err := envPairs(environment.First)
	if err != nil {
		return nil, err
	}
	s := &Shell{
		engine: e, config: config, limits: config.Policy.Limits.WithDefaults(), env: env, loginFailure: loginFailure,
		turn: make(chan struct{}, 1), state: new(savedState), closed: make(chan struct{}),
	}
	s.hosts = hostprog.New(&s.config.Policy, config.Mounts, environment)
	if s.tree, s.state.encoded, err = from(s.treeConfig()); err != nil {
		return nil, err
	}
	s.hosts.Attach(s.tree)
	s.pool = e.backend.newPool()
	s.kernel = kernel.New(kernel.Config{
		Tree: s.tree,
		Limits: kernel.Limits{
			Memory: s.limits.Memory, Processes: s.limits.Processes, Descriptors: s.limits.Descriptors,
		},
		KeepDescriptors: config.Interactive,
	})
	s.close = sync.OnceValue(s.release)
	if s.dir, err = s.firstDir(); err == nil {
		err = e.adopt(s)
	}
	if err != nil {
		_ = s.Close() // err is the cause
		return nil, err
	}
	return s, nil
}

func (s *Shell) treeConfig() fsys.Config {
	config := fsys.Config{
		MaxBytes: s.limits.FileBytes, MaxEntries: s.limits.FileEntries,
		Programs: s.engine.programs, OnQuota: s.quotaReached,
		Hidden: s.config.Policy.Hidden, SharedScratch: len(s.config.Policy.Host) > 0,
	}
	if more := slices.AppendSeq(s.hosts.Names(), maps.Keys(s.config.Commands)); len(more) > 0 {
		config.Programs = fsys.NewPrograms(append(more, config.Programs.Names()...))
	}
	if !s.config.Policy.GitConfigWrites {
		config.OnGitWrite = s.gitWriteRefused
	}
	switch s.config.Policy.Profile {
	case policy.Overlay:
		config.Writes = fsys.Overlay
	case policy.Write:
		config.Writes = fsys.WriteThrough
	}
	return config
}

// notify adds a notice to the current run. While the tree is being filled there is none.
func (s *Shell) notify(kind kernel.NoticeKind, message string) {
	if s.kernel != nil {
		s.kernel.Notify(kernel.Notice{Kind: kind, Message: message})
	}
}

func (s *Shell) gitWriteRefused(path string) {
	s.notify(kernel.Refused, refusalMessage(path, policy.Decision{
		Refusal: "git runs the programs that its configuration and hooks name, so the policy protects them; ask the user to make this change",
	}))
}

func (s *Shell) quotaReached() {
	s.notify(kernel.LimitReached, fmt.Sprintf(
		"no space left: the limit on files in memory (%s, %d entries) was reached; remove some first",
		size.Format(s.limits.FileBytes), s.limits.FileEntries))
}

func (s *Shell) firstDir() (string, error) {
	name := cmp.Or(s.config.Dir, abi.HomeDir)
	if !path.IsAbs(name) {
		return "", fmt.Errorf("directory %q is relative: give an absolute path in the sandbox", name)
	}
	dir, err := kernel.Directory(s.tree, name)
	if err != nil {
		return "", fmt.Errorf("directory %q: %w: give one that is within a mount, /tmp or $HOME", name, err)
	}
	return dir, nil
}

// takeTurn waits until no other call uses the Shell. The caller must call endTurn.
func (s *Shell) takeTurn(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case s.turn <- struct{}{}:
	case <-s.closed:
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-s.closed:
		s.endTurn()
		return ErrClosed
	default:
		return nil
	}
}

func (s *Shell) endTurn() { <-s.turn }

// Close ends any run and every background job, and frees the Shell's memory and files.
func (s *Shell) Close() error { return s.close() }

func (s *Shell) release() error {
	close(s.closed)
	s.kernel.Close()
	s.turn <- struct{}{} // for good
	s.pool.close()
	s.engine.forget(s)
	return s.tree.Close()
}
