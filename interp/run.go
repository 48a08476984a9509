package interp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/size"
)

// Request is a script to run.
type Request struct {
	Script string
	// Args are $1 and on. They are never parsed, so they need no quoting.
	Args []string
	// Name is $0, which begins the shell's messages. The default is "bash".
	Name string
	// FromFile says that Name is the file that Script was read from, which sets BASH_SOURCE.
	FromFile bool

	// Dir and Env hold for this run alone. Dir may be relative to the Shell's directory.
	Dir string
	Env map[string]string

	// Stdin is read only as the script asks, on another goroutine. Without it, input is empty.
	// A Read that is blocked when the run ends is left behind, and what it returns is dropped.
	Stdin io.Reader
	// Stdout and Stderr get a stream as it is written, whole, and the Result then does not hold it.
	// They are called one at a time and never after Run returns, so Run waits for a Write that
	// blocks. A Write that fails acts as a closed pipe.
	Stdout, Stderr io.Writer

	// Terminal, if it has a size, gives a host program a pseudo-terminal where its output is the
	// run's own. Its standard error then arrives in Stdout, and its input is typed at the terminal.
	Terminal TerminalSize

	// Timeout and MaxOutput replace the default limits on time and on the bytes of each stream in
	// the Result. A limit that the policy sets caps them.
	Timeout   time.Duration
	MaxOutput int64
}

// TerminalSize is the size of a pseudo-terminal.
type TerminalSize struct{ Rows, Columns uint16 }

// Run runs a script, and returns when its foreground has ended. Background jobs go on until they
// end, the run's time is up or the Shell closes.
//
// A script that fails, is refused or is stopped by a limit gives a Result and no error. An error
// means that the run could not be made or that ctx ended, and then the Result holds any output so
// far. A run that is stopped leaves variables and directory as they were; files keep what it wrote.
func (s *Shell) Run(ctx context.Context, request Request) (Result, error) {
	return s.run(ctx, request, control.Options{})
}

func (s *Shell) run(ctx context.Context, request Request, options control.Options) (Result, error) {
	env, err := request.check()
	if err == nil {
		s, err = s.under(ctx, options)
	}
	if err != nil {
		return Result{}, err
	}
	turn := &runTurn{shell: s, Options: options}
	if err := turn.take(ctx); err != nil {
		return Result{}, err
	}
	defer turn.end()

	began := time.Now()
	set := s.config.Policy.Limits
	out := newOutput(&request, granted(request.MaxOutput, set.Output, s.limits.Output), s.limits.Discard)
	launcher := &launcher{shell: s, ctx: context.WithoutCancel(ctx), terminal: host.Size(request.Terminal)}
	outcome, err := s.execute(ctx, &request, env, launcher, out, turn)
	if err != nil {
		return Result{}, ErrClosed
	}
	if outcome.State != nil && turn.held {
		s.state.set(outcome.State)
	}
	if options.EnvMode != "" && s.loginFailure != nil {
		if failure := (kernel.Notice{Kind: kernel.Unsupported, Message: s.loginFailure.Error()}); !slices.Contains(outcome.Notices, failure) {
			outcome.Notices = append(outcome.Notices, failure)
		}
	}
	if options.QuietTimeout && outcome.Stop != nil && outcome.Stop.Cause == kernel.TimedOut {
		outcome.Stop = &kernel.Stop{Cause: kernel.TimedOut}
	}
	result := newResult(outcome, out)
	result.HostPrograms, result.Duration = launcher.hostPrograms(), time.Since(began)
	if outcome.Stop != nil && outcome.Stop.Cause == kernel.Cancelled {
		return result, cmp.Or(ctx.Err(), ErrClosed)
	}
	return result, nil
}

// runTurn is a run's hold on the Shell's turn, which a run that is apart never has.
type runTurn struct {
	control.Options
	shell *Shell
	held  bool
}

func (t *runTurn) take(ctx context.Context) error {
	if t.Start != control.InTurn {
		return ctx.Err()
	}
	err := t.shell.takeTurn(ctx)
	t.held = err == nil
	return err
}

func (t *runTurn) end() {
	if t.held {
		t.held = false
		t.shell.endTurn()
	}
}

func (s *Shell) execute(ctx context.Context, request *Request, env []string, launcher *launcher, out *output, turn *runTurn) (kernel.Outcome, error) {
	script, stop := s.screen(ctx, request.Script)
	if stop != nil {
		if stop.Cause == kernel.Forbidden {
			event := s.begin([]string{request.Script}, s.dir)
			event.Verdict, event.Reason = VerdictRefused, stop.Message
			s.record(event, abi.ExitRefused)
		}
		return kernel.Outcome{Stop: stop}, nil
	}
	p := &s.config.Policy
	run := abi.Run{
		Script: script, Dir: request.Dir, Env: env,
		File: request.FromFile, Interactive: s.config.Interactive, State: turn.Copy,
	}
	if turn.Start == control.InTurn {
		run.State = s.state.get()
	}
	timeout := granted(request.Timeout, p.Limits.Time, s.limits.Time)
	if turn.Untimed {
		timeout = p.Limits.Time
	}
	return s.kernel.Run(ctx, kernel.RunConfig{
		Launcher: launcher,
		Program:  s.pool.program(s.engine.modules[0]),
		Start: abi.Start{
			Program:    "bash",
			Args:       append([]string{cmp.Or(request.Name, "bash")}, request.Args...),
			Env:        s.env,
			Payload:    run.Encode(),
			Supervised: s.engine.audit != nil || len(p.Allow)+len(p.Deny) > 0 || p.SingleCommand,
		},
		Dir:     s.dir,
		Timeout: timeout,
		Apart:   !turn.held, Fold: turn.Fold, Folded: turn.end,
		Stdin: request.Stdin, Stdout: out.stdout, Stderr: out.stderr,
	})
}

func (s *Shell) checkLength(script string) *kernel.Stop {
	if int64(len(script)) <= s.limits.Script {
		return nil
	}
	return &kernel.Stop{Cause: kernel.OverLimit, Message: "script too long: the script limit is " +
		size.Format(s.limits.Script) + "; pass large data as input or in a file"}
}

// granted returns the limit of a run, from what it asked for, what the policy set, and the default.
func granted[T ~int64](asked, set, standard T) T {
	if asked > 0 && set > 0 {
		return min(asked, set)
	}
	return cmp.Or(asked, standard)
}

// check reports a mistake in the request, and returns its environment as pairs.
func (r *Request) check() ([]string, error) {
	hasNUL := func(s string) bool { return strings.Contains(s, "\x00") }
	if r.Timeout < 0 || r.MaxOutput < 0 {
		return nil, errors.New("the request's Timeout or MaxOutput is negative: give a positive value, or zero for the default")
	}
	if i := slices.IndexFunc(r.Args, hasNUL); i >= 0 {
		return nil, fmt.Errorf("argument %d holds a NUL byte, which a shell cannot: pass it as input instead", i+1)
	}
	if hasNUL(r.Name) || hasNUL(r.Dir) {
		return nil, errors.New("the request's Name or Dir holds a NUL byte, which no name can: remove it")
	}
	return envPairs(r.Env)
}
