package tool

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool/internal/schema"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
)

const (
	gjcTimeout                   = 300 * time.Second
	gjcMinTimeout, gjcMaxTimeout = 1, 3600 // seconds
	gjcColumns                   = 768
	gjcMaxError                  = 4096
	// Of an error's bytes, the output may have gjcErrorOutput and the notices gjcErrorNotices.
	// The rest is enough for the footers and the status.
	gjcErrorOutput, gjcErrorNotices = 2816, 512
)

// gjcDialect is gajae-code's bash and job.
type gjcDialect struct{ *conversation }

type gjcInput struct {
	Command string            `json:"command"`
	Cwd     string            `json:"cwd"`
	Env     map[string]string `json:"env"`
	Timeout *float64          `json:"timeout"`
	PTY     bool              `json:"pty"`
	Async   bool              `json:"async"`
}

type gjcDetails struct {
	TimeoutSeconds float64        `json:"timeoutSeconds,omitempty"`
	Truncation     *gjcTruncation `json:"truncation,omitempty"`
	JobID          string         `json:"jobId,omitempty"`
	Jobs           []Job          `json:"jobs,omitzero"`
}

type gjcTruncation struct {
	TotalLines int    `json:"totalLines"`
	TotalBytes int64  `json:"totalBytes"`
	ShownLines int    `json:"shownLines"`
	ShownBytes int    `json:"shownBytes"`
	ArtifactID string `json:"artifactId,omitempty"`
}

type gjcJob struct {
	ID         string    `json:"id"`
	Status     JobStatus `json:"status"`
	Label      string    `json:"label"`
	DurationMS int64     `json:"durationMs"`
	ResultText string    `json:"resultText,omitempty"`
	ErrorText  string    `json:"errorText,omitempty"`
	Output     string    `json:"output,omitempty"`
}

func gjcTools(s *Set) []entry {
	d := gjcDialect{s.newConversation(layout{tail: 1 << 10, columns: gjcColumns}, renderGJC)}
	fields := append(d.fields(), schema.Default(
		schema.Number("timeout", fmt.Sprintf("Seconds until the command is stopped, from %d to %g.",
			gjcMinTimeout, s.timeLimit(gjcMaxTimeout*time.Second).Seconds())),
		int(math.Ceil(s.defaultTimeout(gjcTimeout).Seconds()))))
	if r := s.config.Restrict; len(s.inside.Policy.Host) > 0 && (r == nil || !r.ReadOnly) {
		fields = append(fields, schema.Default(schema.Bool("pty", "Give a program of the host a terminal."), false))
	}
	background := ""
	if s.config.Async {
		background = "async"
		fields = append(fields, schema.Bool("async", "Return a job id at once. The timeout still applies."))
	}
	bash := Tool{
		Name: "bash", Description: s.describe("Run a bash command in a sandbox.", d.advice(background)...),
		InputSchema: schema.Object(open, fields...), Annotations: s.annotations(),
	}
	return []entry{{bash, d.bash, refuseGJC}, {d.jobTool(open), d.job, refuseGJC}}
}

func gjcResult(text string, details gjcDetails, isError bool) Result {
	return Result{Text: text, IsError: isError, JSON: schema.Encode(struct {
		Text    string     `json:"text"`
		Details gjcDetails `json:"details"`
		IsError bool       `json:"isError"`
	}{text, details, isError})}
}

func refuseGJC(_ Call, reason string) Result {
	return gjcResult(abridge(reason, gjcMaxError), gjcDetails{}, true)
}

// abridge cuts text to limit bytes, with an ellipsis.
func abridge(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return string(shape.First([]byte(text), limit-len("…"))) + "…"
}

func (d gjcDialect) bash(ctx context.Context, call Call) Result {
	var in gjcInput
	if err := decode(call, open, &in); err != nil {
		return refuseGJC(call, err.Error())
	}
	if in.Async && !d.config.Async {
		return refuseGJC(call, "async is not enabled here; run the command without it")
	}
	c := &command{script: in.Command, dir: in.Cwd, env: in.Env, terminal: in.PTY, background: in.Async, timeout: d.defaultTimeout(gjcTimeout)}
	clamped := ""
	if in.Timeout != nil {
		seconds := min(max(*in.Timeout, gjcMinTimeout), gjcMaxTimeout)
		if c.timeout = d.timeLimit(duration(seconds, time.Second)); seconds != *in.Timeout || c.timeout < duration(seconds, time.Second) {
			clamped = fmt.Sprintf("Timeout clamped to %g seconds (%g requested).", c.timeout.Seconds(), *in.Timeout)
		}
	}
	c.report = func(t *transcript, r interp.Result, err error) Result {
		if err != nil {
			return refuseGJC(call, err.Error())
		}
		return d.report(c, t, r, clamped)
	}
	result, started, err := d.start(ctx, call, c)
	switch {
	case err != nil:
		return refuseGJC(call, err.Error())
	case started == nil:
		return result
	}
	text := joinLines("Background job "+started.ID+" started: "+started.Label, clamped)
	return gjcResult(text, gjcDetails{TimeoutSeconds: c.timeout.Seconds(), JobID: started.ID}, false)
}

func (d gjcDialect) report(c *command, t *transcript, r interp.Result, clamped string) Result {
	status := gjcStatus(c, r)
	maxOutput, maxNotices := math.MaxInt, math.MaxInt
	if status != "" {
		maxOutput, maxNotices = gjcErrorOutput, gjcErrorNotices
	}
	t, minimized := d.minimized(c.script, t, true)
	e := d.excerpt(t, maxOutput)
	body := gjcBody(e)
	text := joinLines(cmp.Or(body, "(no output)"), abridge(unseen(r, body), maxNotices), clamped, gjcFooter(e), minimized, status)
	details := gjcDetails{TimeoutSeconds: c.timeout.Seconds()}
	if e.isCut() {
		details.Truncation = &gjcTruncation{e.totalLines, e.totalBytes, min(e.headLines+e.tailLines, e.totalLines), e.Shown(), e.whole.id}
	}
	return gjcResult(text, details, status != "")
}

func gjcStatus(c *command, r interp.Result) string {
	switch {
	case r.Stopped == interp.StopTimeout:
		return fmt.Sprintf("Command timed out after %g seconds", c.timeout.Seconds())
	case r.Stopped == interp.StopCancelled:
		return "Command cancelled"
	case r.ExitCode != 0:
		return fmt.Sprintf("Command exited with code %d", r.ExitCode)
	}
	return ""
}

func renderGJC(e excerpt) string { return joinLines(gjcBody(e), gjcFooter(e)) }

func gjcBody(e excerpt) string {
	if e.Omitted == 0 || len(e.Head) == 0 {
		return string(e.Head) + string(e.Tail)
	}
	elided := max(0, e.totalLines-e.headLines-e.tailLines)
	return joinLines(string(e.Head), fmt.Sprintf("[… %d lines elided (%s) …]", elided, formatSize(e.Omitted)), string(e.Tail))
}

func gjcFooter(e excerpt) string {
	if !e.isCut() {
		return ""
	}
	lines, limit := fmt.Sprintf("%d-%d", e.firstTailLine(), e.totalLines), formatSize(int64(e.limit))
	switch {
	case e.Omitted == 0:
		lines, limit = fmt.Sprintf("1-%d", e.totalLines), fmt.Sprintf("%d-column", gjcColumns)
	case e.headLines > 0:
		lines = fmt.Sprintf("1-%d and %s", e.headLines, lines)
	}
	sentences := []string{fmt.Sprintf("Showing lines %s of %d (%s limit)", lines, e.totalLines, limit)}
	switch whole := e.whole; {
	case whole.failure != "":
		sentences = append(sentences, whole.failure)
	case whole.omitted > 0:
		sentences = append(sentences, fmt.Sprintf("Read %s for the first %s (%d bytes omitted)", whole.uri(), formatSize(maxArtifact), whole.omitted))
	case whole.id != "" && whole.isLatest:
		sentences = append(sentences, "Read "+whole.uri()+" for the latest output")
	case whole.id != "":
		sentences = append(sentences, "Read "+whole.uri()+" for full output")
	}
	return "[" + strings.Join(sentences, ". ") + "]"
}

func (d gjcDialect) job(ctx context.Context, call Call) Result {
	jobs, text, err := d.manage(ctx, call, open)
	if err != nil {
		return refuseGJC(call, err.Error())
	}
	return gjcResult(text, gjcDetails{Jobs: jobs}, false)
}
