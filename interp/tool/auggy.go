package tool

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/internal/plain"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool/internal/schema"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
	"github.com/nacre-sh/nacre/policy"
)

const (
	auggyTimeout = 30 * time.Second
	auggyOutput  = 256 << 10
	auggyCalls   = 10

	auggyExec, auggyScript = "shell_exec", "run_script"
)

// auggyBlocked is what this dialect adds to the accident guard.
var auggyBlocked = []string{"shutdown", "reboot", "halt", "init 0", "init 6"}

// auggyDialect is Auggy's bash augment. A policy with an Allow list puts it in exec mode.
type auggyDialect struct{ *Set }

type auggyInput struct {
	Command string   `json:"command"`
	Args    []string `json:"args"`
	Name    string   `json:"name"`
}

// auggySubject says what an answer is about.
type auggySubject struct {
	Command *string `json:"command,omitempty"`
	Script  *string `json:"script,omitempty"`
}

func auggyTools(s *Set) []entry {
	s.config.CallsPerTurn = cmp.Or(s.config.CallsPerTurn, auggyCalls)
	d := auggyDialect{s}
	summary, command := "Run a bash command in a sandbox.", "The bash command."
	if len(s.inside.Policy.Allow) > 0 {
		summary, command = "Run one allowed command in a sandbox. No shell reads it: args reach it exactly as they are.", "The command's name alone."
	}
	description := joinLines(summary, s.describeFiles(), s.describeCommands(), afreshAdvice,
		fmt.Sprintf("A command is killed after %v.", s.defaultTimeout(auggyTimeout)))
	tools := []entry{{Tool{
		Name: auggyExec, Description: description, Annotations: s.annotations(),
		InputSchema: schema.Object(open,
			schema.String("command", command).Required(),
			schema.Strings("args", "Arguments to add. They are never parsed, so they need no quoting."),
		),
	}, d.exec, refuseAuggy}}
	if len(s.config.Scripts) == 0 {
		return tools
	}
	description = "Run one of the operator's scripts:"
	for _, script := range s.config.Scripts {
		description += "\n- " + strings.TrimSuffix(script.Name+": "+script.Description, ": ")
	}
	return append(tools, entry{Tool{
		Name: auggyScript, Description: description, Annotations: s.annotations(),
		InputSchema: schema.Object(open, schema.String("name", "The script's name.", d.scriptNames()...).Required()),
	}, d.script, refuseAuggy})
}

func (d auggyDialect) scriptNames() (names []string) {
	for _, script := range d.config.Scripts {
		names = append(names, script.Name)
	}
	return names
}

func subjectOf(call Call) auggySubject {
	var in auggyInput
	_ = decode(call, open, &in) // what is unreadable stays empty
	if call.Name == auggyScript {
		return auggySubject{Script: &in.Name}
	}
	return auggySubject{Command: &in.Command}
}

func refuseAuggy(call Call, reason string) Result {
	return answer(struct {
		Error string `json:"error"`
		auggySubject
	}{reason, subjectOf(call)}, true)
}

func (d auggyDialect) exec(ctx context.Context, call Call) Result {
	var in auggyInput
	if err := decode(call, open, &in); err != nil {
		return refuseAuggy(call, err.Error())
	}
	words := append([]string{in.Command}, in.Args...)
	script, allowed := in.Command, d.inside.Policy.Allow
	isAllowed := func(prefix string) bool { return hasPrefix(words, strings.Fields(prefix)) }
	switch {
	case isBlank(in.Command):
		return refuseAuggy(call, errNoCommand.Error())
	case strings.Contains(strings.Join(words, ""), "\x00"):
		return refuseAuggy(call, "the command holds a NUL byte, which no argument can; remove it")
	case len(allowed) > 0 && !slices.ContainsFunc(allowed, isAllowed):
		return refuseAuggy(call, fmt.Sprintf("Command %q is not allowed. Give the name alone, with its arguments in args. Allowed: %s",
			in.Command, strings.Join(allowed, ", ")))
	case len(allowed) > 0:
		script = plain.Quote(words...)
	case len(in.Args) > 0:
		if script = strings.TrimRight(script, " \t\n") + " "; !d.takesArgs(ctx, script) {
			return refuseAuggy(call, "args cannot follow this command; end it with a simple command, with no open quote, comment or operator")
		}
		script += plain.Quote(in.Args...)
	}
	if reason := d.blocked(ctx, script); reason != "" {
		if len(allowed) > 0 {
			reason += ". Allowed: " + strings.Join(allowed, ", ")
		}
		return refuseAuggy(call, "Command blocked: "+reason)
	}
	return d.execute(ctx, call, Script{Command: script}, control.Options{})
}

// takesArgs reports whether a word after script is a command's argument. Elsewhere, as in a comment
// or an open quote, quoting would not keep it from being parsed.
func (d auggyDialect) takesArgs(ctx context.Context, script string) bool {
	probe := rand.Text()
	findings, err := d.shell.Check(ctx, script+probe)
	return err == nil && slices.ContainsFunc(findings, func(f interp.Finding) bool {
		return f.Verdict == interp.VerdictRefused || slices.Index(f.Args, probe) > 0 // blocked words a refusal
	})
}

// blocked returns why none of a script may run. It also names a blocked command that does not exist here.
func (d auggyDialect) blocked(ctx context.Context, script string) string {
	guard := policy.Policy{NoAccidentGuard: true, Deny: slices.Concat(auggyBlocked, d.inside.Policy.Deny)}
	findings, _ := d.shell.Check(ctx, script) // the run will meet the same fault, and report it
	for _, f := range findings {
		if f.Verdict == interp.VerdictRefused {
			return f.Reason
		}
		args := f.Args
		for len(args) > 1 && (args[0] == "sudo" || strings.HasPrefix(args[0], "-")) {
			args = args[1:]
		}
		if refusal := guard.Judge(policy.Command{Args: args, Kind: policy.ShellCommand}).Refusal; refusal != "" {
			return refusal
		}
	}
	return ""
}

func (d auggyDialect) script(ctx context.Context, call Call) Result {
	var in auggyInput
	if err := decode(call, open, &in); err != nil {
		return refuseAuggy(call, err.Error())
	}
	i := slices.Index(d.scriptNames(), in.Name)
	if i < 0 {
		return refuseAuggy(call, fmt.Sprintf("There is no script %q. Allowed: %s", in.Name, strings.Join(d.scriptNames(), ", ")))
	}
	return d.execute(ctx, call, d.config.Scripts[i], control.Options{Operator: true})
}

func (d auggyDialect) execute(ctx context.Context, call Call, script Script, options control.Options) Result {
	limit := d.outputLimit(cmp.Or(d.config.HeadBytes, auggyOutput))
	stdout, stderr := shape.NewWindow(limit, 0), shape.NewWindow(limit, 0)
	request := interp.Request{
		Script: script.Command, Dir: below(d.workspace(), script.Dir),
		Timeout: d.timeLimit(cmp.Or(script.Timeout, d.defaultTimeout(auggyTimeout))),
	}
	r, err := d.runAfresh(ctx, call, request, options, stdout, stderr)
	const unknown = " and was killed. Its outcome is unknown: check what it did before you run it again."
	switch {
	case err != nil:
		return refuseAuggy(call, err.Error())
	case r.Stopped == interp.StopTimeout:
		return refuseAuggy(call, fmt.Sprintf("Command timed out after %dms", request.Timeout.Milliseconds())+unknown)
	case r.Stopped == interp.StopCancelled:
		return refuseAuggy(call, "Command was cancelled"+unknown)
	}
	marker := fmt.Sprintf("[truncated at %d bytes]", limit)
	out, outCut := head(stdout, marker)
	problems, problemsCut := head(stderr, marker)
	return answer(struct {
		Stdout     string `json:"stdout"`
		Stderr     string `json:"stderr"`
		ExitCode   int    `json:"exitCode"`
		DurationMS int64  `json:"durationMs"`
		Truncated  bool   `json:"truncated"`
		auggySubject
	}{out, joinLines(problems, unseen(r, out, problems)), r.ExitCode, r.Duration.Milliseconds(), outCut || problemsCut, subjectOf(call)}, false)
}
