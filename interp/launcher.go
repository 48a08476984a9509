package interp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/interp/internal/hostprog"
	"github.com/nacre-sh/nacre/policy"
)

// Approval is a host command that its rule wants the embedder to approve.
type Approval struct {
	// Args are the final arguments, with the command's name first.
	Args []string
	Dir  string
	// Path is the host's file that would run.
	Path string
	// Reason is the rule's.
	Reason string
}

// maxHostPrograms bounds a Result's list of them.
const maxHostPrograms = 64

// launcher decides what runs for each command of one run. Every spawn passes through it.
type launcher struct {
	shell    *Shell
	ctx      context.Context // the run's values, without its end
	terminal host.Size

	mu      sync.Mutex
	started []string // host programs
}

func (s *Shell) isBuiltin(name string) bool {
	return s.engine.commands[name] != nil || s.config.Commands[name] != nil
}

// judge asks the policy about a command, given by its bare name or the absolute path of a program.
func (s *Shell) judge(name string, args []string, dir string, exported []string) policy.Decision {
	c := policy.Command{Args: append([]string{s.hosts.NameOf(name)}, args[1:]...), Dir: dir, Exported: exported}
	if s.isBuiltin(name) {
		c.Kind = policy.Builtin
	}
	return s.config.Policy.Judge(c)
}

// judgeShellBuiltin is judge for a command that the shell runs by itself, whatever the host rules.
func (s *Shell) judgeShellBuiltin(args []string, dir string) policy.Decision {
	c := policy.Command{Args: args, Dir: dir, Kind: policy.ShellCommand}
	if s.engine.commands[args[0]] != nil {
		c.Kind = policy.Builtin
	}
	inside := s.config.Policy
	inside.Host = nil
	return inside.Judge(c)
}

func (l *launcher) Knows(name string) bool {
	return l.shell.isBuiltin(name) || l.shell.hosts.Knows(name)
}

func (l *launcher) Launch(t kernel.Target) kernel.Program {
	return func(p *kernel.Process) (code int) {
		s := l.shell
		event := s.begin(t.Args, t.Dir)
		defer func() { p.Conclude(code, func(status int) { s.record(event, status) }) }()

		var exported []string
		if len(s.config.Policy.Host) > 0 {
			exported = s.hosts.Exported(p.Start().Env)
		}
		decision := s.judge(t.Name, t.Args, t.Dir, exported)
		switch {
		case decision.Rule != nil:
			status, err := l.runOnHost(p, t, decision.Rule, event)
			if err == nil {
				return status
			}
			decision.Refusal = err.Error()
		case decision.Refusal != "":
		case s.config.Commands[t.Name] != nil:
			return s.config.Commands[t.Name].program(l)(p)
		case s.engine.commands[t.Name] != nil:
			return s.pool.program(s.engine.commands[t.Name])(p)
		}
		return kernel.Refusal(refuse(event, t.Name, decision))(p)
	}
}

// refuse marks an Event as refused, and returns the message.
func refuse(event *Event, name string, decision policy.Decision) string {
	event.Verdict, event.Reason, event.Path = VerdictRefused, cmp.Or(decision.Refusal, "no host rule allows this program"), ""
	return refusalMessage(name, policy.Decision{Refusal: event.Reason, Accident: decision.Accident})
}

func refusalMessage(subject string, decision policy.Decision) string {
	by := ": refused: "
	if decision.Accident {
		by = ": refused by the accident guard: "
	}
	return strings.NewReplacer("\n", `\n`, "\r", `\r`).Replace(subject + by + decision.Refusal)
}

func (l *launcher) Missing(t kernel.Target) kernel.Program {
	s := l.shell
	// An accident is named as one, even where its program does not exist.
	if s.judge(t.Name, t.Args, t.Dir, nil).Accident {
		return l.Launch(t)
	}
	event := s.begin(t.Args, t.Dir)
	event.Verdict = VerdictNotFound
	s.record(event, abi.ExitNotFound)
	return nil
}

func (l *launcher) Admit(p *kernel.Process, args []string) (refusal string, end func(int)) {
	event := l.shell.begin(args, p.Getwd())
	if decision := l.shell.judgeShellBuiltin(args, p.Getwd()); decision.Refusal != "" {
		refusal = refuse(event, args[0], decision)
	}
	return refusal, func(status int) { l.shell.record(event, status) }
}

func (l *launcher) runOnHost(p *kernel.Process, t kernel.Target, rule *policy.HostRule, event *Event) (int, error) {
	s := l.shell
	if rule.Ask {
		if err := l.askApproval(p, Approval{slices.Clone(t.Args), t.Dir, s.hosts.File(rule, t.Name), rule.Reason}); err != nil {
			return 0, err
		}
	}
	command, err := s.hosts.Prepare(rule, t, p.Start().Env)
	if err != nil {
		return 0, err
	}
	if s.loginFailure != nil {
		p.Notify(kernel.Unsupported, s.loginFailure.Error())
	}
	if rule.Detach {
		p.AllowDetach()
	}
	p.Checkpoint()
	event.Path = s.hosts.File(rule, t.Name)
	l.noteStarted(event.Path)
	return hostprog.Run(p, command, l.terminal)
}

func (l *launcher) askApproval(p *kernel.Process, approval Approval) error {
	approve := l.shell.config.Approve
	if approve == nil {
		return errors.New("it needs approval, and there is nobody to ask; do without it")
	}
	approved, err := callEmbedder(l.ctx, p, func(ctx context.Context) bool { return approve(ctx, approval) })
	if !approved && err == nil {
		return errors.New("it was not approved; do without it, or ask the user why")
	}
	return err
}

func (l *launcher) noteStarted(file string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.started) < maxHostPrograms && !slices.Contains(l.started, file) {
		l.started = append(l.started, file)
	}
}

func (l *launcher) hostPrograms() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.started)
}
