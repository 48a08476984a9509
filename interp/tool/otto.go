package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool/internal/schema"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
	"github.com/nacre-sh/nacre/policy"
)

const (
	ottoTimeout               = 5 * time.Minute
	ottoLines, ottoMaxLines   = 100, 5000
	ottoOutput, ottoMaxOutput = 128_000, 10_000_000
	// ottoMemory bounds what is held of a stream, even for a call that wants no cap.
	ottoMemory = 32 << 20
)

// ottoDialect is otto's shell.
type ottoDialect struct{ *Set }

type ottoInput struct {
	Cmd              string   `json:"cmd"`
	Command          string   `json:"command"`
	Cwd              string   `json:"cwd"`
	Timeout          *float64 `json:"timeout"`
	AllowNonZeroExit bool     `json:"allowNonZeroExit"`
	OutputMode       string   `json:"outputMode"`
	TailLines        int      `json:"tailLines"`
	MaxOutputBytes   int      `json:"maxOutputBytes"`
	EnvMode          string   `json:"envMode"`
}

// ottoRun is what a success, or the details of a failure, say of a run.
type ottoRun struct {
	ExitCode       int    `json:"exitCode"`
	Stdout         string `json:"stdout"`
	Stderr         string `json:"stderr"`
	EnvMode        string `json:"envMode"`
	OutputMode     string `json:"outputMode"`
	MaxOutputBytes int    `json:"maxOutputBytes"`
	TailLines      int    `json:"tailLines,omitempty"`

	StdoutTruncated     bool  `json:"stdoutTruncated,omitempty"`
	StdoutOriginalBytes int64 `json:"stdoutOriginalBytes,omitempty"`
	StdoutShownBytes    *int  `json:"stdoutShownBytes,omitempty"`
	StderrTruncated     bool  `json:"stderrTruncated,omitempty"`
	StderrOriginalBytes int64 `json:"stderrOriginalBytes,omitempty"`
	StderrShownBytes    *int  `json:"stderrShownBytes,omitempty"`
}

var ottoEnvModes = []string{"login-cache", "login-fresh", "minimal"}

// ottoPolicyModes are the policy's names for ottoEnvModes.
var ottoPolicyModes = []policy.EnvMode{policy.EnvLogin, policy.EnvLoginFresh, policy.EnvLoginMinimal}

func ottoTools(s *Set) []entry {
	return []entry{{Tool{
		Name:        "shell",
		Description: s.describe("Run a bash command in a sandbox.", afreshAdvice),
		InputSchema: schema.Object(closed,
			schema.String("cmd", "The bash command.").Required(),
			schema.String("cwd", "The directory to run in, relative to the workspace and within it."),
			schema.Default(schema.Number("timeout", "Milliseconds until the command is stopped; 0 for as long as the policy allows."),
				s.defaultTimeout(ottoTimeout).Milliseconds()),
			schema.Default(schema.Bool("allowNonZeroExit", "Count a non-zero exit code as a success."), false),
			schema.Default(schema.String("outputMode", "tail and auto keep the last lines; full keeps them all.", "auto", "tail", "full"), "auto"),
			schema.Default(schema.Integer("tailLines", "How many lines to keep.", 1, ottoMaxLines), ottoLines),
			schema.Default(schema.Integer("maxOutputBytes", "Bytes to keep of each stream, from both ends; 0 for no cap.", 0, ottoMaxOutput), ottoOutput),
			schema.Default(schema.String("envMode", "Where the host's environment comes from, if the policy passes it.", ottoEnvModes...), ottoEnvModes[0]),
		),
		Annotations: s.annotations(),
	}, ottoDialect{s}.shell, refuseOtto}}
}

func ottoFailure[T any](kind, message string, details T) Result {
	return answer(struct {
		OK        bool   `json:"ok"`
		Error     string `json:"error"`
		ErrorType string `json:"errorType"`
		Details   T      `json:"details"`
	}{false, message, kind, details}, true)
}

func refuseOtto(_ Call, reason string) Result { return ottoFailure("validation", reason, struct{}{}) }

func (in *ottoInput) check() error {
	switch {
	case in.Cmd != "" && in.Command != "" && in.Cmd != in.Command:
		return errors.New("cmd and command differ: give only cmd")
	case isBlank(in.Cmd + in.Command):
		return errors.New("cmd is required: give the command to run")
	case !slices.Contains([]string{"auto", "tail", "full"}, in.OutputMode):
		return errors.New("outputMode must be auto, tail or full")
	case !slices.Contains(ottoEnvModes, in.EnvMode):
		return errors.New("envMode must be login-cache, login-fresh or minimal")
	case in.TailLines < 1 || in.TailLines > ottoMaxLines:
		return fmt.Errorf("tailLines must be from 1 to %d", ottoMaxLines)
	case in.MaxOutputBytes < 0 || in.MaxOutputBytes > ottoMaxOutput:
		return fmt.Errorf("maxOutputBytes must be from 0 to %d", ottoMaxOutput)
	}
	return nil
}

func (d ottoDialect) shell(ctx context.Context, call Call) Result {
	in := ottoInput{OutputMode: "auto", TailLines: ottoLines, MaxOutputBytes: ottoOutput, EnvMode: ottoEnvModes[0]}
	if err := cmp.Or(decode(call, closed, &in), in.check()); err != nil {
		return refuseOtto(call, err.Error())
	}
	dir, err := d.confine(in.Cwd)
	if err != nil {
		return refuseOtto(call, err.Error())
	}
	request := interp.Request{Script: cmp.Or(in.Cmd, in.Command), Dir: dir, Timeout: d.defaultTimeout(ottoTimeout)}
	options := control.Options{EnvMode: ottoPolicyModes[slices.Index(ottoEnvModes, in.EnvMode)]}
	switch {
	case in.Timeout == nil:
	case *in.Timeout <= 0:
		request.Timeout, options.Untimed = d.inside.Policy.Limits.Time, true
	default:
		request.Timeout = d.timeLimit(duration(*in.Timeout, time.Millisecond))
	}
	stdout, stderr := d.newStream("stdout", &in), d.newStream("stderr", &in)
	r, err := d.runAfresh(ctx, call, request, options, stdout.Window, stderr.Window)
	if err != nil {
		return refuseOtto(call, err.Error())
	}
	run := newOttoRun(&in, r, stdout, stderr)
	switch {
	case r.Stopped == interp.StopTimeout:
		return ottoFailure("timeout", fmt.Sprintf("Command timed out after %dms: %s", request.Timeout.Milliseconds(), request.Script), run)
	case r.Stopped == interp.StopCancelled:
		return ottoFailure("abort", "Command aborted: "+request.Script, run)
	case r.ExitCode != 0 && (!in.AllowNonZeroExit || r.Stopped != ""):
		return ottoFailure("execution", fmt.Sprintf("Command failed with exit code %d", r.ExitCode), run)
	}
	return answer(struct {
		OK bool `json:"ok"`
		ottoRun
	}{true, run}, false)
}

func newOttoRun(in *ottoInput, r interp.Result, stdout, stderr ottoStream) ottoRun {
	run := ottoRun{ExitCode: r.ExitCode, EnvMode: in.EnvMode, OutputMode: in.OutputMode, MaxOutputBytes: stdout.limit, TailLines: stdout.lines}
	if stdout.limit == ottoMemory {
		run.MaxOutputBytes = 0
	}
	if run.Stdout, run.StdoutShownBytes = stdout.text(); run.StdoutShownBytes != nil {
		run.StdoutTruncated, run.StdoutOriginalBytes = true, stdout.Size()
	}
	if run.Stderr, run.StderrShownBytes = stderr.text(); run.StderrShownBytes != nil {
		run.StderrTruncated, run.StderrOriginalBytes = true, stderr.Size()
	}
	run.Stderr = joinLines(run.Stderr, unseen(r, run.Stdout, run.Stderr))
	return run
}

// ottoStream keeps the last lines of a stream, or with zero lines all, and then limit bytes of those.
type ottoStream struct {
	*shape.Window
	name         string
	lines, limit int
}

func (d ottoDialect) newStream(name string, in *ottoInput) ottoStream {
	limit := d.outputLimit(cmp.Or(in.MaxOutputBytes, ottoMemory))
	if in.OutputMode == "full" {
		return ottoStream{shape.NewWindow(limit-limit/2, limit/2), name, 0, limit}
	}
	return ottoStream{shape.NewWindow(0, ottoMemory), name, in.TailLines, limit}
}

// text returns what is kept, and if that is not everything, how many bytes it is.
func (s ottoStream) text() (text string, shown *int) {
	var cut shape.Cut
	if s.lines > 0 {
		cut = s.LastLines(s.lines, s.limit)
	} else {
		cut = s.Bytes()
	}
	if text = string(cut.Head); cut.Omitted > 0 {
		text += fmt.Sprintf("\n… omitted %d bytes from shell %s …\n%s", cut.Omitted, s.name, cut.Tail)
	}
	if int64(cut.Shown()) < s.Size() {
		shown = new(cut.Shown())
	}
	return text, shown
}
