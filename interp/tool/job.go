package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp/tool/internal/schema"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
)

const (
	maxRunning    = 100
	maxFinished   = 1000
	maxLiveOutput = 512 << 10
	maxLabel      = 120
	keepFinished  = 5 * time.Minute
	pollWait      = 30 * time.Second
	pollReport    = time.Second
)

// JobStatus is how a background job stands.
type JobStatus string

// The statuses.
const (
	JobRunning   JobStatus = "running"
	JobCompleted JobStatus = "completed"
	JobFailed    JobStatus = "failed" // by its exit code, or its timeout
	JobCancelled JobStatus = "cancelled"
)

// Job is a background job at one moment.
type Job struct {
	ID     string
	Status JobStatus
	// Label is the start of its command.
	Label    string
	Duration time.Duration
	// ResultText, if it completed, or else ErrorText is what its call would have returned. One of
	// them is set the one time that the result is delivered.
	ResultText, ErrorText string
	// Output is the end of its output so far, where that was asked for.
	Output string

	dialect Dialect
}

// String words the job for a model.
func (j Job) String() string {
	elapsed := j.Duration.Round(100 * time.Millisecond)
	return joinLines(fmt.Sprintf("%s %s (%v): %s", j.ID, j.Status, elapsed, j.Label), j.ResultText, j.ErrorText, j.Output)
}

// MarshalJSON gives the form that the job tool of its Set's dialect answers with.
func (j Job) MarshalJSON() ([]byte, error) {
	fields := nacreJob{j.ID, j.Status, j.Label, j.Duration.Milliseconds(), j.ResultText, j.ErrorText, j.Output}
	if j.dialect == GJC {
		return schema.Encode(gjcJob(fields)), nil
	}
	return schema.Encode(fields), nil
}

// job is a command that is running or has run. It is a background job once it has an id.
type job struct {
	label   string
	dialect Dialect
	began   time.Time
	cancel  context.CancelFunc
	done    chan struct{} // closed once the status and result are final

	liveMu sync.Mutex
	live   *shape.Window

	// Guarded by jobTable.mu.
	id        string
	status    JobStatus
	result    Result
	ended     time.Time
	watchers  int
	delivered bool
}

func newJob(script string, cancel context.CancelFunc) *job {
	label := strings.Join(strings.Fields(string(shape.First([]byte(script), 4*maxLabel))), " ")
	if len(label) > maxLabel {
		label = string(shape.First([]byte(label), maxLabel)) + "…"
	}
	return &job{
		label: label, began: time.Now(), cancel: cancel, done: make(chan struct{}),
		live: shape.NewWindow(0, maxLiveOutput), status: JobRunning,
	}
}

// Write adds to the live output.
func (j *job) Write(b []byte) (int, error) {
	j.liveMu.Lock()
	defer j.liveMu.Unlock()
	return j.live.Write(b)
}

// output returns the live output that is kept, and how many bytes came before it.
func (j *job) output() (kept []byte, dropped int64) {
	j.liveMu.Lock()
	defer j.liveMu.Unlock()
	cut := j.live.Bytes()
	return slices.Concat(cut.Head, cut.Tail), cut.Omitted
}

// jobTable holds the background jobs, and sees that each result is delivered once.
type jobTable struct {
	notify func(Job)
	// onStart, if it is set, hears how many jobs there have been.
	onStart func(started int)

	mu      sync.Mutex
	jobs    []*job
	started int
	changed chan struct{} // closed, and replaced, when a job ends
}

func newJobTable(notify func(Job)) *jobTable {
	return &jobTable{notify: notify, changed: make(chan struct{})}
}

// add makes j a background job.
func (t *jobTable) add(j *job) (*Job, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pruneLocked()
	running := 0
	for _, other := range t.jobs {
		if other.status == JobRunning {
			running++
		}
	}
	switch {
	case j.status != JobRunning:
		return nil, errors.New("the command has ended")
	case running >= maxRunning:
		return nil, fmt.Errorf("%d background jobs are running, which is the limit; cancel one, or poll until one ends", maxRunning)
	}
	if t.started++; t.onStart != nil {
		t.onStart(t.started)
	}
	j.id, t.jobs = "bg_"+strconv.Itoa(t.started), append(t.jobs, j)
	return new(j.describeLocked()), nil
}

func (t *jobTable) pruneLocked() {
	excess := len(t.jobs) - maxFinished - maxRunning
	t.jobs = slices.DeleteFunc(t.jobs, func(j *job) bool {
		if j.status == JobRunning {
			return false
		}
		excess--
		return excess >= 0 || time.Since(j.ended) > keepFinished
	})
}

func (t *jobTable) finish(j *job, status JobStatus, result Result) {
	t.mu.Lock()
	j.status, j.result, j.ended = status, result, time.Now()
	close(j.done)
	close(t.changed)
	t.changed = make(chan struct{})
	t.mu.Unlock()
	t.announce(j)
}

// announce delivers a result by notification, unless a call has delivered it or is about to.
func (t *jobTable) announce(j *job) {
	t.mu.Lock()
	if t.notify == nil || j.id == "" || j.status == JobRunning || j.delivered || j.watchers > 0 {
		t.mu.Unlock()
		return
	}
	state := j.deliverLocked()
	t.mu.Unlock()
	t.notify(state)
}

func (j *job) describeLocked() Job {
	return Job{ID: j.id, Status: j.status, Label: j.label, Duration: cmp.Or(j.ended, time.Now()).Sub(j.began), dialect: j.dialect}
}

// deliverLocked is describeLocked with the result, if there is one that nobody has had.
func (j *job) deliverLocked() Job {
	state := j.describeLocked()
	switch {
	case j.status == JobRunning || j.delivered:
		return state
	case j.status == JobCompleted:
		state.ResultText = j.result.Text
	default:
		state.ErrorText = j.result.Text
	}
	j.delivered = true
	return state
}

func (t *jobTable) describe(j *job) Job {
	t.mu.Lock()
	defer t.mu.Unlock()
	return j.describeLocked()
}

func (t *jobTable) list() (jobs []Job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pruneLocked()
	for _, j := range t.jobs {
		jobs = append(jobs, j.describeLocked())
	}
	return jobs
}

func init() { control.ProvideJobs(func(s *Set) []control.Job { return s.jobs.controls() }) }

func (t *jobTable) controls() (jobs []control.Job) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pruneLocked()
	for _, j := range t.jobs {
		jobs = append(jobs, control.Job{
			ID: j.id, Status: string(j.status), Label: j.label, Duration: j.describeLocked().Duration, Result: j.result.JSON,
			Output: func() []byte { kept, _ := j.output(); return kept }, Cancel: j.cancel, Done: j.done,
		})
	}
	return jobs
}

// find returns the jobs for each list of ids.
func (t *jobTable) find(lists ...[]string) ([][]*job, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pruneLocked()
	found := make([][]*job, len(lists))
	for i, ids := range lists {
		for _, id := range ids {
			at := slices.IndexFunc(t.jobs, func(j *job) bool { return j.id == id })
			if at < 0 {
				return nil, fmt.Errorf("there is no job %q; one that has ended is kept for 5 minutes, and list shows them all", id)
			}
			if !slices.Contains(found[i], t.jobs[at]) {
				found[i] = append(found[i], t.jobs[at])
			}
		}
	}
	return found, nil
}

// watch holds back the jobs' notifications while wait runs, and then delivers what has ended.
// If ctx has ended, nobody will read the answer, so it leaves the results undelivered.
func (t *jobTable) watch(ctx context.Context, jobs []*job, wait func()) (states []Job) {
	t.mu.Lock()
	for _, j := range jobs {
		j.watchers++
	}
	t.mu.Unlock()
	wait()
	t.mu.Lock()
	for _, j := range jobs {
		if j.watchers--; ctx.Err() == nil {
			states = append(states, j.deliverLocked())
		} else {
			states = append(states, j.describeLocked())
		}
	}
	t.mu.Unlock()
	for _, j := range jobs {
		t.announce(j)
	}
	return states
}

func (t *jobTable) cancel(ctx context.Context, jobs []*job) []Job {
	return t.watch(ctx, jobs, func() {
		for _, j := range jobs {
			j.cancel()
		}
		for _, j := range jobs {
			<-j.done
		}
	})
}

// poll waits until one of the jobs has a result to deliver, none is running, or pollWait has passed.
func (t *jobTable) poll(ctx context.Context, jobs []*job, progress func(string)) []Job {
	return t.watch(ctx, jobs, func() {
		deadline, reports := time.After(pollWait), time.Tick(pollReport)
		for changed := t.pending(jobs); changed != nil; changed = t.pending(jobs) {
			select {
			case <-changed:
			case <-reports:
				for i := 0; progress != nil && i < len(jobs); i++ {
					progress(t.describe(jobs[i]).String() + "\n")
				}
			case <-deadline:
				return
			case <-ctx.Done():
				return
			}
		}
	})
}

// pending returns a channel to wait on, or nil if a poll of these jobs has its answer.
func (t *jobTable) pending(jobs []*job) (changed <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, j := range jobs {
		if j.status == JobRunning {
			changed = t.changed
		} else if !j.delivered {
			return nil
		}
	}
	return changed
}
