package tool

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/internal/hostprog"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
	"github.com/nacre-sh/nacre/interp/tool/internal/uri"
)

// conversation is what the dialects with a lasting shell share: merged output, internal URIs, the
// restricted forms and jobs.
type conversation struct {
	*Set
	layout layout
	uris   *uri.Resolver
	// render words an excerpt, with its markers.
	render func(excerpt) string
}

func (s *Set) newConversation(l layout, render func(excerpt) string) *conversation {
	return &conversation{Set: s, layout: s.layout(l), uris: s.newResolver(), render: render}
}

// command is one call of the bash tool.
type command struct {
	script, dir          string
	env                  map[string]string
	timeout              time.Duration
	terminal, background bool
	// report words the end of the command. An error means that it never ran.
	report func(*transcript, interp.Result, error) Result
}

// request checks a command, and resolves its URIs.
func (v *conversation) request(c *command) (r interp.Request, err error) {
	if isBlank(c.script) {
		return r, errNoCommand
	}
	if v.config.Restrict != nil {
		if err := v.config.Restrict.check(c); err != nil {
			return r, err
		}
	}
	r = interp.Request{Timeout: c.timeout, Env: make(map[string]string, len(c.env))}
	if c.terminal {
		r.Terminal = interp.TerminalSize{Rows: 40, Columns: 120}
	}
	for name, value := range c.env {
		if !hostprog.IsIdentifier(name) { // the Shell would say so only once the job had started
			return r, fmt.Errorf("variable name %q: use letters, digits and underscores, and no digit first", name)
		}
		if r.Env[name], err = v.uris.Value(value); err != nil {
			return r, err
		}
	}
	if r.Dir, err = v.uris.Value(c.dir); err != nil {
		return r, err
	}
	r.Script, err = v.uris.Script(c.script)
	return r, err
}

// start runs a command. It returns its Result, or else the job that it was started as or folded into.
func (v *conversation) start(ctx context.Context, call Call, c *command) (Result, *Job, error) {
	request, err := v.request(c)
	if err != nil {
		return Result{}, nil, err
	}
	life, cancel := v.untilClosed(context.WithoutCancel(ctx))
	j := newJob(c.script, cancel)
	j.dialect = v.config.Dialect
	fold, foldAsked := make(chan struct{}), v.nextFold()
	options, progress := control.Options{Fold: fold}, &relay{progress: call.Progress}
	defer progress.stop()
	var started *Job
	if c.background {
		options.Start, options.Copy = control.FromCopy, v.inside.CopyState()
		progress.stop()
		if started, err = v.jobs.add(j); err != nil {
			cancel()
			return Result{}, nil, err
		}
	}
	v.busy.Go(func() {
		defer cancel()
		output := newTranscript(v.layout)
		request.Stdout = io.MultiWriter(output, &shape.Text{To: io.MultiWriter(j, progress)})
		request.Stderr = request.Stdout
		result, err := v.run(life, request, options)
		v.jobs.finish(j, statusOf(result, err), c.report(output, result, err))
	})
	if started == nil {
		started = v.attend(ctx, j, foldAsked)
	}
	if started == nil {
		return j.result, nil, nil
	}
	close(fold)
	return Result{}, started, nil
}

// attend waits for a foreground command to end, or to become a job, which it returns.
func (v *conversation) attend(ctx context.Context, j *job, fold <-chan struct{}) *Job {
	var overdue <-chan time.Time
	if v.config.FoldAfter > 0 {
		overdue = time.After(v.config.FoldAfter)
	}
	for {
		select {
		case <-j.done:
			return nil
		case <-ctx.Done():
			j.cancel()
			<-j.done
			return nil
		case <-fold:
			fold = v.nextFold()
		case <-overdue:
		}
		if started, err := v.jobs.add(j); err == nil { // else it has ended, or must wait in the foreground
			return started
		}
	}
}

func statusOf(result interp.Result, err error) JobStatus {
	switch {
	case result.Stopped == interp.StopCancelled:
		return JobCancelled
	case err != nil || result.ExitCode != 0:
		return JobFailed
	}
	return JobCompleted
}

// jobInput is the input of the job tool.
type jobInput struct {
	Poll   []string `json:"poll"`
	Cancel []string `json:"cancel"`
	Tail   []string `json:"tail"`
	List   bool     `json:"list"`
}

// manage answers the job tool, with the jobs that it names and a text about them.
func (v *conversation) manage(ctx context.Context, call Call, isOpen bool) (jobs []Job, text string, err error) {
	var in jobInput
	if err := decode(call, isOpen, &in); err != nil {
		return nil, "", err
	}
	if !in.List && len(in.Poll)+len(in.Cancel)+len(in.Tail) == 0 {
		return nil, "", errors.New("nothing to do: give poll, cancel or tail a list of job ids, or set list to true")
	}
	named, err := v.jobs.find(in.Cancel, in.Poll, in.Tail)
	if err != nil {
		return nil, "", err
	}
	jobs = v.jobs.cancel(ctx, named[0])
	jobs = append(jobs, v.jobs.poll(ctx, named[1], call.Progress)...)
	for _, j := range named[2] {
		jobs = append(jobs, v.tail(j))
	}
	if in.List {
		jobs = append(jobs, v.jobs.list()...)
	}
	if len(jobs) == 0 {
		return []Job{}, "There are no background jobs.", nil
	}
	texts := make([]string, len(jobs))
	for i, j := range jobs {
		texts[i] = j.String()
	}
	return jobs, strings.Join(texts, "\n"), nil
}

// tail returns a job with the end of its output so far.
func (v *conversation) tail(j *job) Job {
	state := v.jobs.describe(j)
	kept, dropped := j.output()
	t := newTranscript(layout{tail: v.layout.tail, columns: v.layout.columns})
	_, _ = t.Write(kept) // cannot fail
	e := v.excerpt(t, v.layout.tail)
	e.whole.isLatest = dropped > 0
	if state.Output = v.render(e); dropped > 0 {
		state.Output = joinLines("[the job's first "+formatSize(dropped)+" of output is left out, here and in any reference below]", state.Output)
	}
	return state
}
