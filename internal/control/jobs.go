package control

import (
	"encoding/json"
	"time"
)

// Job is a background job of a tool.Set at one moment. Unlike a call of the job tool, looking at it
// leaves its result to be delivered to the model.
type Job struct {
	ID, Status, Label string
	Duration          time.Duration
	// Result is the JSON that its call would have returned, and nil while it runs.
	Result json.RawMessage
	// Output returns the end of its output so far.
	Output func() []byte
	Cancel func()
	// Done is closed when it has ended.
	Done <-chan struct{}
}

var jobsProvider any

// ProvideJobs is how package tool makes JobsOf work.
func ProvideJobs[S any](of func(S) []Job) { jobsProvider = of }

// JobsOf returns the jobs of a *tool.Set that are running or have just ended, oldest first.
func JobsOf[S any](set S) []Job { return jobsProvider.(func(S) []Job)(set) }
