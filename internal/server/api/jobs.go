package api

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

// The jobs and artifacts here are those of the shell's tools, so that MCP sees the same ones.

const (
	bashTool       = "bash"
	artifactPrefix = "artifact://"
	// maxTail is how much is shown of a running job's output.
	maxTail = 64 << 10
	// artifactMemory is the most that reading an artifact takes.
	artifactMemory = 10 << 20
)

type newJobJSON struct {
	Script    *string           `json:"script" is:"a string"`
	Env       map[string]string `json:"env" is:"an object of strings"`
	Cwd       string            `json:"cwd" is:"a string"`
	TimeoutMS uint64            `json:"timeout_ms" is:"a whole number of milliseconds"`
}

type jobJSON struct {
	ID         string  `json:"id"`
	Status     string  `json:"status"`
	Label      string  `json:"label"`
	DurationMS float64 `json:"duration_ms"`
	jobOutcome
}

// jobOutcome has the fields of the bash tool's result.
type jobOutcome struct {
	Output    *string           `json:"output,omitempty"`
	ExitCode  *int              `json:"exit_code,omitempty"`
	Stopped   interp.StopReason `json:"stopped,omitempty"`
	Truncated bool              `json:"truncated,omitempty"`
	Artifact  string            `json:"artifact,omitempty"`
}

// bashAnswer is what the bash tool returns.
type bashAnswer struct {
	jobOutcome
	Job   string  `json:"job"`
	Error *string `json:"error"`
}

func parseBashAnswer(result json.RawMessage) (answer bashAnswer) {
	_ = json.Unmarshal(result, &answer) // the tool made it
	return answer
}

func summarizeJob(j control.Job) jobJSON {
	return jobJSON{ID: j.ID, Status: j.Status, Label: j.Label, DurationMS: milliseconds(j.Duration)}
}

func findJob(hold *fleet.Hold, id string) (control.Job, error) {
	jobs := control.JobsOf(hold.Tools)
	if i := slices.IndexFunc(jobs, func(j control.Job) bool { return j.ID == id }); i >= 0 {
		return jobs[i], nil
	}
	return control.Job{}, problemf(jobNotFound, "there is no such job; one is kept for 5 minutes after its end, and not across a restart of its node")
}

// admission is a place among a tenant's concurrent runs.
type admission struct{ done func() }

func (c *call) admitRun() (*admission, error) {
	done, err := c.share.Run(c.ctx)
	return &admission{done}, err
}

func (a *admission) end() {
	if a.done != nil {
		a.done()
		a.done = nil
	}
}

// callBash calls the bash tool. If that starts a job, which it returns, the job keeps the admission.
func (c *call) callBash(ctx context.Context, hold *fleet.Hold, a *admission, call tool.Call) (tool.Result, *control.Job, error) {
	result, err := hold.Tools.Call(ctx, call)
	j, missing := findJob(hold, parseBashAnswer(result.JSON).Job)
	if missing != nil {
		return result, nil, err
	}
	done := a.done
	a.done = nil
	go func() { <-j.Done; done() }()
	return result, &j, err
}

func startJob(c *call) error {
	a, err := c.admitRun()
	if err != nil {
		return err
	}
	defer a.end()
	hold, err := c.acquire()
	if err != nil {
		return err
	}
	defer hold.Release()
	var in newJobJSON
	if err := decode(c.body, &in); err != nil {
		return err
	} else if in.Script == nil {
		return errNoScript
	}
	answer, err := c.recall(hold)
	if answer == nil && err == nil {
		answer, err = c.launch(hold, a, in)
	}
	if err != nil {
		return err
	}
	hold.Release()
	return c.reply(http.StatusCreated, answer)
}

func (c *call) launch(hold *fleet.Hold, a *admission, in newJobJSON) ([]byte, error) {
	result, started, err := c.callBash(c.ctx, hold, a, tool.Call{Name: bashTool, Input: encode(struct {
		Command    string            `json:"command"`
		Env        map[string]string `json:"env,omitempty"`
		Cwd        string            `json:"cwd"`
		Timeout    float64           `json:"timeout"`
		Background bool              `json:"background"`
	}{*in.Script, in.Env, in.Cwd, timeout(in.TimeoutMS).Seconds(), true})})
	if err != nil {
		return nil, err
	} else if started == nil {
		return nil, problemf(invalidRequest, "%.1000s", result.Text)
	}
	summary := summarizeJob(*started)
	summary.Status = string(tool.JobRunning) // its end is only told once its writes are saved
	answer := encode(summary)
	return answer, c.commit(hold, answer)
}

func listJobs(c *call) error {
	hold, err := c.observe()
	if err != nil {
		return err
	}
	list := struct {
		Jobs []jobJSON `json:"jobs"`
	}{[]jobJSON{}}
	for _, j := range control.JobsOf(hold.Tools) {
		list.Jobs = append(list.Jobs, summarizeJob(j))
	}
	hold.Release()
	return c.reply(http.StatusOK, encode(list))
}

func getJob(c *call) error {
	return c.transfer(c.observe, c.replyJob)
}

func cancelJob(c *call) error {
	hold, err := c.observe()
	if err != nil {
		return err
	}
	defer hold.Release()
	j, err := findJob(hold, c.r.PathValue("job"))
	if err != nil {
		return err
	}
	j.Cancel()
	select {
	case <-j.Done:
		return c.replyJob(hold)
	case <-c.ctx.Done():
		return c.ctx.Err()
	}
}

// replyJob saves the shell before it tells of a job's end.
func (c *call) replyJob(hold *fleet.Hold) error {
	j, err := findJob(hold, c.r.PathValue("job"))
	if err != nil {
		return err
	}
	out := summarizeJob(j)
	if j.Result == nil {
		output := j.Output()
		tail := output[max(0, len(output)-maxTail):]
		out.Output, out.Truncated = new(string(tail)), len(tail) < len(output)
	} else {
		if err := hold.Commit(c.ctx); err != nil {
			return err
		}
		answer := parseBashAnswer(j.Result)
		if out.jobOutcome = answer.jobOutcome; answer.Error != nil {
			out.Output = answer.Error
		}
		out.Artifact = strings.TrimPrefix(out.Artifact, artifactPrefix)
	}
	hold.Release()
	return c.reply(http.StatusOK, encode(out))
}

func getArtifact(c *call) error {
	return c.transfer(c.observe, func(hold *fleet.Hold) error {
		if err := c.charge(artifactMemory); err != nil {
			return err
		}
		data, err := hold.Tools.Artifact(artifactPrefix + c.r.PathValue("artifact"))
		if hold.Release(); err != nil {
			return problemf(artifactNotFound, "there is no such artifact; use a number that a job or a tool's result gave")
		}
		return c.download("application/octet-stream", func(w io.Writer) error {
			_, err := w.Write(data)
			return err
		})
	})
}
