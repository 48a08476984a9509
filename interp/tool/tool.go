// Package tool puts a Shell behind the tools that a model calls. A [Set] lists them, each with a
// JSON Schema and a description of what this Shell can do, and answers calls in JSON.
//
// Besides nacre's own tools, it has the tools of four other agents, field for field; see [Dialect].
package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp"
)

// ErrUnknownTool is the error of a call to a tool that the Set does not list.
var ErrUnknownTool = errors.New("no such tool")

// Tool describes a tool to a model. Its JSON is that of the Model Context Protocol.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	InputSchema json.RawMessage `json:"inputSchema"`
	Annotations Annotations     `json:"annotations"`
}

// Annotations say what a tool can do at worst, under the policy in force.
type Annotations struct {
	// ReadOnly: it changes nothing but the Shell's own scratch files and variables.
	ReadOnly bool `json:"readOnlyHint"`
	// Destructive: it can change or remove what lies outside the Shell.
	Destructive bool `json:"destructiveHint"`
	// OpenWorld: it may reach the network.
	OpenWorld bool `json:"openWorldHint"`
}

// Call is a model's call of a tool.
type Call struct {
	Name  string
	Input json.RawMessage
	// Turn names the model's turn, for [Config.CallsPerTurn]: a new name begins a new turn.
	// A call without one is not counted.
	Turn string
	// Progress, if it is set, gets the output as it comes, in whole characters, and word from a poll
	// that is waiting. The command waits for it. It is not called after the call has returned.
	Progress func(text string)
}

// Result is a tool's answer.
type Result struct {
	// Text is what the model should read. In the dialects that answer in JSON, it is that.
	Text string
	// JSON is the answer as an object, on one line.
	JSON json.RawMessage
	// IsError says that the dialect counts the call as failed.
	IsError bool
}

// Set is the tools of one conversation. It is safe for concurrent use.
type Set struct {
	config Config
	shell  *interp.Shell
	inside control.Shell[interp.Request, interp.Result]
	// tools are made on first use, since their descriptions are most of what an idle Set would hold.
	tools func() []entry

	artifacts *artifactStore
	jobs      *jobTable

	// life ends when the Set closes, and busy counts its calls and jobs.
	life context.Context
	end  context.CancelFunc
	busy sync.WaitGroup

	mu    sync.Mutex
	turns []turn        // the latest, oldest first
	fold  chan struct{} // closed to fold the calls that are running
}

// entry is a tool with its dialect's code.
type entry struct {
	Tool
	call func(context.Context, Call) Result
	// refuse words a refusal that comes before call.
	refuse func(call Call, reason string) Result
}

type turn struct {
	name  string
	calls int
}

// New returns the tools over a Shell, which should have no other Set. Close the Set, or the Shell,
// to end its jobs.
func New(shell *interp.Shell, config Config) (*Set, error) {
	config.Dialect, config.Trust = cmp.Or(config.Dialect, Nacre), cmp.Or(config.Trust, TrustCreator)
	if err := config.check(); err != nil {
		return nil, err
	}
	s := &Set{config: config, shell: shell, inside: control.Of[interp.Request, interp.Result](shell), fold: make(chan struct{})}
	s.artifacts, s.jobs = openArtifacts(shell.Files()), newJobTable(config.Notify)
	if !config.NoArtifacts {
		s.jobs.started, s.jobs.onStart = loadJobCount(shell.Files()), func(n int) { saveJobCount(shell.Files(), n) }
	}
	s.tools = sync.OnceValue(s.newTools)
	s.life, s.end = context.WithCancel(context.Background())
	return s, nil
}

func (s *Set) newTools() (tools []entry) {
	switch s.config.Dialect {
	case Nacre:
		tools = nacreTools(s)
	case GJC:
		tools = gjcTools(s)
	case Skill:
		tools = skillTools(s)
	case Otto:
		tools = ottoTools(s)
	case Auggy:
		tools = auggyTools(s)
	}
	return slices.DeleteFunc(tools, func(e entry) bool {
		access, named := s.config.Access[s.config.Trust]
		return !named && s.config.Trust != TrustCreator || slices.Contains(access.Hidden, e.Name)
	})
}

// Tools lists the tools that the caller's level of trust may use.
func (s *Set) Tools() []Tool {
	tools := make([]Tool, len(s.tools()))
	for i, e := range s.tools() {
		tools[i] = e.Tool
	}
	return tools
}

// Call answers a call. Bad input, a refusal, a failure and a cancellation by ctx are all Results,
// for the model to read. The only errors are [ErrUnknownTool] and, after Close, [interp.ErrClosed].
func (s *Set) Call(ctx context.Context, call Call) (Result, error) {
	i := slices.IndexFunc(s.tools(), func(e entry) bool { return e.Name == call.Name })
	if i < 0 {
		return Result{}, fmt.Errorf("%w: %q", ErrUnknownTool, call.Name)
	}
	if !s.enter() {
		return Result{}, interp.ErrClosed
	}
	defer s.busy.Done()
	ctx, cancel := s.untilClosed(ctx)
	defer cancel()
	if err := s.admit(ctx, call); err != nil {
		return s.tools()[i].refuse(call, err.Error()), nil
	}
	return s.tools()[i].call(ctx, call), nil
}

func (s *Set) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.Err() != nil {
		return false
	}
	s.busy.Add(1)
	return true
}

// untilClosed returns a context that also ends when the Set closes.
func (s *Set) untilClosed(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.life, cancel)
	return ctx, func() { stop(); cancel() }
}

func (s *Set) admit(ctx context.Context, call Call) error {
	limit := s.config.CallsPerTurn
	switch {
	case limit > 0 && call.Turn != "" && s.count(call.Turn) > limit:
		return fmt.Errorf("the limit of %d calls in one turn has been reached; answer with what you have", limit)
	case !slices.Contains(s.config.Access[s.config.Trust].NeedApproval, call.Name):
	case s.config.Approve == nil:
		return errors.New("this tool needs a person's approval, and there is nobody to ask; do without it")
	case !s.config.Approve(ctx, call):
		return errors.New("the call was not approved; do without it, or ask the user why")
	}
	return nil
}

// count adds a call to its turn, and returns how many that has had.
func (s *Set) count(name string) int {
	const remembered = 64
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.turns, func(t turn) bool { return t.name == name })
	if i < 0 {
		s.turns = append(s.turns[max(0, len(s.turns)-remembered):], turn{name: name})
		i = len(s.turns) - 1
	}
	s.turns[i].calls++
	return s.turns[i].calls
}

// Fold turns each bash call of Nacre or GJC that is running into a background job. The command goes
// on, and the call returns the job's id. Its changes to variables and directory will not last.
func (s *Set) Fold() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.fold)
	s.fold = make(chan struct{})
}

func (s *Set) nextFold() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.fold
}

// Jobs lists the background jobs that are running or have just ended, without their results.
func (s *Set) Jobs() []Job { return s.jobs.list() }

// Artifact returns the stored output that a result names, as in "artifact://0".
func (s *Set) Artifact(uri string) ([]byte, error) { return s.artifacts.read(uri) }

// Close cancels the calls and jobs, and waits for them. The Shell stays open.
func (s *Set) Close() {
	s.mu.Lock()
	s.end()
	s.mu.Unlock()
	s.busy.Wait()
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
