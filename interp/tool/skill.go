package tool

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool/internal/schema"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
)

const (
	skillTimeout                   = time.Minute
	skillMinOutput, skillMaxOutput = 30 << 10, 200 << 10
)

// skillDialect is scallopbot's bash skill.
type skillDialect struct{ *Set }

type skillInput struct {
	Command   string  `json:"command"`
	Timeout   float64 `json:"timeout"`
	Cwd       string  `json:"cwd"`
	MaxOutput float64 `json:"max_output"`
}

func skillTools(s *Set) []entry {
	return []entry{{Tool{
		Name:        "bash",
		Description: s.describe("Run a bash command in a sandbox.", afreshAdvice),
		InputSchema: schema.Object(open,
			schema.String("command", "The bash command.").Required(),
			schema.Default(schema.Number("timeout", "Milliseconds until the command is stopped."), s.defaultTimeout(skillTimeout).Milliseconds()),
			schema.String("cwd", "The directory to run in, within the workspace."),
			schema.Default(schema.Number("max_output", fmt.Sprintf("Bytes to keep from the start of each stream, up to %d.",
				s.outputLimit(skillMaxOutput))), s.outputLimit(skillMinOutput)),
		),
		Annotations: s.annotations(),
	}, skillDialect{s}.bash, func(_ Call, reason string) Result { return blockSkill(reason) }}}
}

func skillResult(output, problem string, exitCode int) Result {
	return answer(struct {
		Success  bool   `json:"success"`
		Output   string `json:"output"`
		Error    string `json:"error,omitempty"`
		ExitCode int    `json:"exitCode"`
	}{exitCode == 0, output, problem, exitCode}, exitCode != 0)
}

func blockSkill(reason string) Result {
	return skillResult("", "Command blocked: "+reason, abi.ExitRefused)
}

func (in *skillInput) check() error {
	if isBlank(in.Command) {
		return errNoCommand
	}
	if in.Timeout < 0 {
		return errors.New("timeout is negative: give a number of milliseconds")
	}
	return nil
}

func (d skillDialect) bash(ctx context.Context, call Call) Result {
	var in skillInput
	err := decode(call, open, &in)
	if err == nil {
		err = in.check()
	}
	request := interp.Request{Script: in.Command, Timeout: d.defaultTimeout(skillTimeout)}
	if err == nil {
		request.Dir, err = d.confine(in.Cwd)
	}
	switch {
	case errors.Is(err, errOutside):
		return skillResult("", "Path blocked: "+err.Error(), abi.ExitRefused)
	case err != nil:
		return skillResult("", "Invalid arguments: "+err.Error(), 1)
	}
	findings, _ := d.shell.Check(ctx, in.Command) // the run will meet the same fault, and report it
	for _, f := range findings {
		if f.Accident {
			return blockSkill(f.Reason)
		}
	}
	if in.Timeout > 0 {
		request.Timeout = d.timeLimit(duration(in.Timeout, time.Millisecond))
	}
	return d.execute(ctx, call, request, d.outputLimit(int(min(max(in.MaxOutput, skillMinOutput), skillMaxOutput))))
}

func (d skillDialect) execute(ctx context.Context, call Call, request interp.Request, limit int) Result {
	stdout, stderr := shape.NewWindow(limit, 0), shape.NewWindow(limit, 0)
	r, err := d.runAfresh(ctx, call, request, control.Options{}, stdout, stderr)
	if err != nil {
		return skillResult("", err.Error(), 1)
	}
	marker := fmt.Sprintf("[Output truncated at %dKB]", (limit+512)/1024)
	output, _ := head(stdout, marker)
	problem, _ := head(stderr, marker)
	problem = joinLines(problem, unseen(r, output, problem))
	for _, n := range r.Notices { // of an accident that only its expansion showed
		if _, reason, found := strings.Cut(n.Message, "refused by the accident guard: "); found && n.Kind == interp.NoticeRefused {
			return skillResult(output, joinLines("Command blocked: "+reason, problem), abi.ExitRefused)
		}
	}
	switch r.Stopped {
	case interp.StopTimeout:
		problem = joinLines(problem, fmt.Sprintf("Command killed due to timeout (%dms)", request.Timeout.Milliseconds()))
	case interp.StopCancelled:
		problem = joinLines(problem, "Command cancelled")
	}
	return skillResult(output, problem, r.ExitCode)
}
