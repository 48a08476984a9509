package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool/internal/schema"
)

const (
	nacreTimeout           = 2 * time.Minute
	nacreBackgroundTimeout = time.Hour
)

// nacreDialect is the default. It shows both ends of an output, since a listing begins with what
// matters and a build ends with it.
type nacreDialect struct{ *conversation }

type nacreInput struct {
	Command    string            `json:"command"`
	Cwd        string            `json:"cwd"`
	Env        map[string]string `json:"env"`
	Timeout    float64           `json:"timeout"`
	Background bool              `json:"background"`
}

// nacreOutput repeats the text, since some clients show a model only the structured result.
type nacreOutput struct {
	Output    string            `json:"output"`
	ExitCode  int               `json:"exit_code"`
	Stopped   interp.StopReason `json:"stopped,omitempty"`
	Truncated bool              `json:"truncated,omitempty"`
	Artifact  string            `json:"artifact,omitempty"`
}

type nacreJob struct {
	ID         string    `json:"id"`
	Status     JobStatus `json:"status"`
	Label      string    `json:"label"`
	DurationMS int64     `json:"duration_ms"`
	ResultText string    `json:"result_text,omitempty"`
	ErrorText  string    `json:"error_text,omitempty"`
	Output     string    `json:"output,omitempty"`
}

func nacreTools(s *Set) []entry {
	d := nacreDialect{s.newConversation(layout{head: 12 << 10, tail: 12 << 10}, renderNacre)}
	bash := Tool{
		Name:        "bash",
		Description: s.describe("Run a bash command in a sandbox, and get its output and exit code.", d.advice("background")...),
		InputSchema: schema.Object(closed, append(d.fields(),
			schema.Number("timeout", fmt.Sprintf("Seconds until the command is stopped. The default is %g, and %g in the background.",
				s.defaultTimeout(nacreTimeout).Seconds(), s.timeLimit(nacreBackgroundTimeout).Seconds())),
			schema.Bool("background", "Return a job id at once. The job gets a copy of the variables and directory."),
		)...),
		Annotations: s.annotations(),
	}
	return []entry{{bash, d.bash, refuseNacre}, {d.jobTool(closed), d.job, refuseNacre}}
}

func refuseNacre(_ Call, reason string) Result {
	return Result{Text: reason, IsError: true, JSON: schema.Encode(struct {
		Error string `json:"error"`
	}{reason})}
}

func (d nacreDialect) bash(ctx context.Context, call Call) Result {
	var in nacreInput
	err := decode(call, closed, &in)
	if err == nil && in.Timeout < 0 {
		err = errors.New("timeout is negative: give a number of seconds")
	}
	if err != nil {
		return refuseNacre(call, err.Error())
	}
	c := &command{script: in.Command, dir: in.Cwd, env: in.Env, background: in.Background, timeout: d.defaultTimeout(nacreTimeout)}
	if in.Timeout > 0 {
		c.timeout = d.timeLimit(duration(in.Timeout, time.Second))
	} else if in.Background {
		c.timeout = d.timeLimit(nacreBackgroundTimeout)
	}
	c.report = func(t *transcript, r interp.Result, err error) Result {
		if err != nil {
			return refuseNacre(call, err.Error())
		}
		return d.report(c, t, r)
	}
	result, started, err := d.start(ctx, call, c)
	switch {
	case err != nil:
		return refuseNacre(call, err.Error())
	case started == nil:
		return result
	}
	text := fmt.Sprintf(`Running in the background as %s. To wait for it, call job with {"poll":[%[1]q]}.`, started.ID)
	return Result{Text: text, JSON: schema.Encode(struct {
		Output string `json:"output"`
		Job    string `json:"job"`
	}{text, started.ID})}
}

func (d nacreDialect) report(c *command, t *transcript, r interp.Result) Result {
	t, minimized := d.minimized(c.script, t, false) // a file must be shown as it is
	e := d.excerpt(t, math.MaxInt)
	text := joinLines(renderNacre(e), minimized)
	text = joinLines(text, unseen(r, text), d.explainStop(c, r))
	out := nacreOutput{Output: text, ExitCode: r.ExitCode, Stopped: r.Stopped, Truncated: e.isCut()}
	if e.whole.id != "" {
		out.Artifact = e.whole.uri()
	}
	// A status such as grep's 1 is an answer, and no failure of the tool.
	failed := r.Stopped != "" || r.ExitCode == 126 || r.ExitCode == 127
	return Result{Text: joinLines(text, fmt.Sprintf("[exit code %d]", r.ExitCode)), JSON: schema.Encode(out), IsError: failed}
}

func (d nacreDialect) explainStop(c *command, r interp.Result) string {
	switch {
	case r.Stopped == interp.StopCancelled:
		return "nacre: cancelled\n"
	case r.Stopped != interp.StopTimeout:
		return ""
	case c.timeout == d.inside.Policy.Limits.Time:
		return fmt.Sprintf("nacre: timed out after %v, which is the operator's limit; do less in one command\n", c.timeout)
	}
	return fmt.Sprintf("nacre: timed out after %v; give a longer timeout, and for a slow command set background\n", c.timeout)
}

func renderNacre(e excerpt) string {
	if e.Omitted == 0 {
		return string(e.Head)
	}
	from := strings.Count(string(e.Head), "\n") + 1
	way := cmp.Or(e.whole.failure, "narrow the command to see them")
	if e.whole.id != "" {
		way = "use grep or sed -n on " + e.whole.uri()
	}
	if e.whole.omitted > 0 {
		way += ", which lacks the last " + formatSize(e.whole.omitted)
	}
	marker := fmt.Sprintf("[… %s cut from lines %d-%d of %d; %s …]\n", formatSize(e.Omitted), from, max(from, e.firstTailLine()-1), e.totalLines, way)
	return joinLines(string(e.Head), marker, string(e.Tail))
}

func (d nacreDialect) job(ctx context.Context, call Call) Result {
	jobs, text, err := d.manage(ctx, call, closed)
	if err != nil {
		return refuseNacre(call, err.Error())
	}
	return Result{Text: text, JSON: schema.Encode(struct {
		Jobs []Job `json:"jobs"`
	}{jobs})}
}
