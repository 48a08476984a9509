package interp

import (
	"encoding/json"
	"time"
)

// Verdict is what the policy made of a command.
type Verdict string

// The verdicts.
const (
	VerdictAllowed  Verdict = "allowed"
	VerdictRefused  Verdict = "refused"
	VerdictNotFound Verdict = "not_found" // neither a builtin nor an allowed host program
	VerdictUnknown  Verdict = "unknown"   // from Check alone: only a run can tell
)

// Event records one command, for [EngineConfig.Audit].
type Event struct {
	// Shell is the [ShellConfig.Name] of the Shell that ran it.
	Shell string
	// Time is when it started.
	Time time.Time
	// Args are the final arguments, with the command's name first.
	Args []string
	Dir  string
	// Path is the host's file that ran. It is empty for a builtin, and for a command that did not start.
	Path    string
	Verdict Verdict
	// Reason explains a refusal.
	Reason   string
	ExitCode int
	Duration time.Duration
}

// MarshalJSON gives the form that "nacre --audit" writes.
func (e Event) MarshalJSON() ([]byte, error) {
	kind := ""
	if e.Path != "" {
		kind = "host"
	} else if e.Verdict == VerdictAllowed {
		kind = "builtin"
	}
	return json.Marshal(struct {
		Time       time.Time `json:"time"`
		Shell      string    `json:"shell,omitempty"`
		Args       []string  `json:"args"`
		Dir        string    `json:"cwd"`
		Kind       string    `json:"kind,omitempty"`
		Path       string    `json:"path,omitempty"`
		Verdict    Verdict   `json:"verdict"`
		Reason     string    `json:"reason,omitempty"`
		ExitCode   int       `json:"exit_code"`
		DurationMS float64   `json:"duration_ms"`
	}{e.Time.UTC(), e.Shell, e.Args, e.Dir, kind, e.Path, e.Verdict, e.Reason, e.ExitCode, milliseconds(e.Duration)})
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// begin starts the Event of a command.
func (s *Shell) begin(args []string, dir string) *Event {
	return &Event{Shell: s.config.Name, Time: time.Now(), Args: args, Dir: dir, Verdict: VerdictAllowed}
}

// record ends an Event, and hands it to the audit hook.
func (s *Shell) record(e *Event, exitCode int) {
	if s.engine.audit != nil {
		e.ExitCode, e.Duration = exitCode, time.Since(e.Time)
		s.engine.audit(*e)
	}
}
