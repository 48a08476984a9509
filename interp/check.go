package interp

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/accident"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/plain"
	"github.com/nacre-sh/nacre/policy"
)

// Finding is the policy's verdict on one command of a script that has not been run.
type Finding struct {
	Line int `json:"line"`
	// Args are the command's words. One that needs expanding stands as it is written.
	Args []string `json:"args"`
	// Path is the host's file that would run, and empty for a builtin.
	Path    string  `json:"path,omitempty"`
	Verdict Verdict `json:"verdict"`
	// Reason explains a refusal, or what only a run can tell.
	Reason string `json:"reason,omitempty"`
	// Accident says that the refusal is the accident guard's.
	Accident bool `json:"accident,omitempty"`
}

// startsOthers are the commands whose arguments or input may name further commands.
var startsOthers = strings.Fields("bash sh eval source . trap command exec env nohup setsid nice timeout xargs find awk gawk")

// Check judges each command of a script, and runs none. It goes by the text alone: it takes every
// branch, and knows nothing of what earlier runs defined. A run checks each command again, with its
// final arguments. An error means that the script cannot be read, or that ctx ended.
func (s *Shell) Check(ctx context.Context, script string) (findings []Finding, err error) {
	if s.config.Policy.SingleCommand {
		words, err := plain.Words(script)
		if err != nil {
			return []Finding{{Line: 1, Args: []string{script}, Verdict: VerdictRefused, Reason: err.Error()}}, nil
		}
		script = plain.Quote(words...)
	}
	err = s.betweenRuns(ctx, func() error {
		outline, err := s.outline(ctx, script)
		for _, step := range outline.Steps {
			if finding, found := s.examine(step); found {
				findings = append(findings, finding)
			}
		}
		if err == nil && outline.Fault != "" {
			err = fmt.Errorf("line %d: %s", outline.FaultLine, outline.Fault)
		}
		return err
	})
	return findings, err
}

func (s *Shell) outline(ctx context.Context, script string) (abi.Outline, error) {
	if stop := s.checkLength(script); stop != nil {
		return abi.Outline{}, stop
	}
	outcome, err := s.kernel.Run(ctx, kernel.RunConfig{
		Launcher: &launcher{shell: s, ctx: ctx},
		Program:  s.pool.program(s.engine.modules[0]),
		Start:    abi.Start{Program: abi.OutlineProgram, Payload: []byte(script)},
		Apart:    true,
		Dir:      s.dir, Timeout: s.limits.Time, Stdout: io.Discard, Stderr: io.Discard,
	})
	switch {
	case err != nil:
		return abi.Outline{}, ErrClosed
	case outcome.Stop != nil:
		return abi.Outline{}, cmp.Or(ctx.Err(), error(outcome.Stop))
	}
	return abi.DecodeOutline(outcome.State)
}

// examine judges a step. A redirection or a function is a finding only if it is refused.
func (s *Shell) examine(step abi.Step) (f Finding, found bool) {
	f = Finding{Line: step.Line, Args: step.Words, Verdict: VerdictAllowed}
	name := step.Words[0]
	var decision policy.Decision
	switch {
	case step.Kind == abi.StepWrite || step.Kind == abi.StepForkBomb:
		if decision = s.judgeSyntax(step); decision.Refusal == "" {
			return f, false
		}
	case step.Known == 0:
		f.Verdict, f.Reason = VerdictUnknown, "the command's name comes from an expansion"
		return f, true
	case step.Kind == abi.StepBuiltin:
		decision = s.judgeShellBuiltin(step.Words, s.dir)
	default:
		if dir, base := path.Split(name); dir == abi.BinDir+"/" || dir == "/bin/" {
			name = base
		}
		decision = s.judge(name, step.Words, s.dir, step.Assigned)
		if !decision.Accident && !s.isBuiltin(name) && !s.hosts.Knows(name) {
			if f.Verdict = VerdictNotFound; strings.Contains(name, "/") {
				f.Verdict, f.Reason = VerdictUnknown, "it depends on what the file holds"
			}
			return f, true
		}
	}
	if decision.Rule != nil {
		f.Path = s.hosts.File(decision.Rule, name)
		if err := s.hosts.Check(decision.Rule, f.Path); err != nil {
			decision.Refusal = err.Error()
		}
	}
	s.qualify(&f, step, decision)
	return f, true
}

// qualify puts a decision in f, with what may still change it when the script runs.
func (s *Shell) qualify(f *Finding, step abi.Step, decision policy.Decision) {
	expands := step.Known < len(step.Words)
	rule := decision.Rule
	switch {
	case decision.Accident || decision.Refusal != "" && (!expands || step.Known > 1):
		f.Verdict, f.Reason, f.Accident, f.Path = VerdictRefused, decision.Refusal, decision.Accident, ""
	case expands && (decision.Refusal != "" || s.argumentsMatter(step.Words[0])):
		f.Verdict, f.Reason = VerdictUnknown, "it depends on what "+step.Words[step.Known]+" expands to"
	case rule != nil && rule.Ask:
		f.Verdict, f.Reason = VerdictUnknown, "it needs approval"
	case rule == nil && slices.Contains(startsOthers, path.Base(step.Words[0])):
		f.Reason = "any command that it starts is checked when it does"
	}
}

// argumentsMatter reports whether the policy tells one use of a command from another.
func (s *Shell) argumentsMatter(name string) bool {
	p := &s.config.Policy
	qualified := func(entry string) bool { words := strings.Fields(entry); return len(words) > 1 && words[0] == name }
	return slices.ContainsFunc(p.Deny, qualified) || slices.ContainsFunc(p.Host, func(r policy.HostRule) bool {
		return r.Program == name && r.Flags != nil
	})
}

// judgeSyntax applies the accident guard to what is not a command.
func (s *Shell) judgeSyntax(step abi.Step) policy.Decision {
	reason := ""
	switch word := step.Words[0]; {
	case s.config.Policy.NoAccidentGuard:
	case step.Kind == abi.StepForkBomb:
		reason = "the function is a fork bomb; give its recursion an end"
	case step.Kind == abi.StepWrite && path.IsAbs(word):
		reason = accident.Write(path.Clean(word), s.dir)
	}
	return policy.Decision{Refusal: reason, Accident: reason != ""}
}

// screen returns the script as it is to run, or the refusal of all of it. It holds the checks that
// a spawn cannot make.
func (s *Shell) screen(ctx context.Context, script string) (string, *kernel.Stop) {
	if stop := s.checkLength(script); stop != nil {
		return "", stop
	}
	forbid := func(subject string, v policy.Decision) (string, *kernel.Stop) {
		return "", &kernel.Stop{Cause: kernel.Forbidden, Message: refusalMessage(subject, v)}
	}
	if s.config.Policy.SingleCommand {
		words, err := plain.Words(script)
		if err != nil {
			return forbid("the script", policy.Decision{Refusal: err.Error()})
		}
		return plain.Quote(words...), nil
	}
	if s.config.Policy.NoAccidentGuard || !mayHoldAccident(script) {
		return script, nil
	}
	outline, _ := s.outline(ctx, script) // the run will meet the same fault, and report it
	for _, step := range outline.Steps {
		if decision := s.judgeSyntax(step); decision.Refusal != "" {
			return forbid(fmt.Sprintf("line %d", step.Line), decision)
		}
	}
	return script, nil
}

// mayHoldAccident spares most scripts a second parse.
func mayHoldAccident(script string) bool {
	has := func(part string) bool { return strings.Contains(script, part) }
	if (has("{") || has(")")) && (has("()") || has("( )") || has("function")) && strings.ContainsAny(script, "|&") {
		return true
	}
	return has(">") && (slices.ContainsFunc(accident.SystemDirs, has) ||
		strings.Count(script, "/dev/") > strings.Count(script, "/dev/null"))
}
