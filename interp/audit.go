package interp

import (
	"encoding/json"
	"fmt"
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

// eventVersion rises when a field of eventJSON changes its meaning, and not when one is added.
const eventVersion = 1

type eventJSON struct {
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
	Version    int       `json:"v"`
}

// MarshalJSON gives the form that "nacre --audit" writes. Bytes that are not UTF-8 become U+FFFD.
func (e Event) MarshalJSON() ([]byte, error) {
	kind := ""
	if e.Path != "" {
		kind = "host"
	} else if e.Verdict == VerdictAllowed {
		kind = "builtin"
	}
	return json.Marshal(eventJSON{
		e.Time.UTC(), e.Shell, e.Args, e.Dir, kind, e.Path, e.Verdict, e.Reason, e.ExitCode, milliseconds(e.Duration), eventVersion,
	})
}

// UnmarshalJSON reads that form. It refuses one of a newer version.
func (e *Event) UnmarshalJSON(data []byte) error {
	var j *eventJSON
	if err := json.Unmarshal(data, &j); err != nil || j == nil {
		return err
	}
	if j.Version > eventVersion {
		return fmt.Errorf("the event has format version %d, and this nacre reads up to %d: use a newer nacre", j.Version, eventVersion)
	}
	*e = Event{
		Shell: j.Shell, Time: j.Time, Args: j.Args, Dir: j.Dir, Path: j.Path, Verdict: j.Verdict, Reason: j.Reason,
		ExitCode: j.ExitCode, Duration: fromMilliseconds(j.DurationMS),
	}
	return nil
}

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
