package interp

import (
	"bytes"
	"encoding/json"
	"math"
	"time"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/kernel"
)

// Result is what a run did.
type Result struct {
	// Stdout and Stderr hold the streams that the Request had no writer for.
	Stdout, Stderr []byte
	// ExitCode is the script's own, or else: 124, it timed out; 125, it reached another limit or
	// nacre failed; 126, a command was refused; 127, one was not found. Stderr then ends with a
	// line that says what to do instead. A cancelled run has 130.
	ExitCode int
	// Truncated reports that a stream was longer than the output limit. Its start and end are kept,
	// around a line that counts the bytes left out.
	Truncated bool
	// Stopped is why nacre ended the run, and empty if the script ended by itself.
	Stopped StopReason
	// Exited reports that an interactive Shell was told to exit. It can still be used.
	Exited bool
	// Notices lists what the caller should know even if the script hid its errors.
	Notices []Notice
	// HostPrograms lists, once each, the host's files that were run.
	HostPrograms []string
	Duration     time.Duration
}

// StopReason is why nacre ended a run.
type StopReason string

// The reasons.
const (
	StopTimeout   StopReason = "timeout"   // its time was up
	StopLimit     StopReason = "limit"     // it reached another limit
	StopRefused   StopReason = "refused"   // the policy refused the whole script, and none of it ran
	StopCrash     StopReason = "crash"     // a command failed in a way that is nacre's fault
	StopCancelled StopReason = "cancelled" // its context ended, or its Shell was closed
)

// Notice tells of something that the script could not do. Behind "2>/dev/null | head", an
// unsupported flag would otherwise look like an empty answer.
type Notice struct {
	Kind    NoticeKind `json:"kind"`
	Message string     `json:"message"`
}

// NoticeKind classifies a Notice.
type NoticeKind string

// The kinds of notice.
const (
	NoticeRefused     NoticeKind = "refused"     // the policy refused a command
	NoticeUnsupported NoticeKind = "unsupported" // a flag or feature is not implemented
	NoticeNotFound    NoticeKind = "not_found"   // a command is neither a builtin nor allowed
	NoticeLimit       NoticeKind = "limit"       // a limit failed a call or stopped the run
)

var noticeKinds = [...]NoticeKind{
	kernel.Refused: NoticeRefused, kernel.Unsupported: NoticeUnsupported,
	kernel.NotFound: NoticeNotFound, kernel.LimitReached: NoticeLimit,
}

var stops = [...]struct {
	reason StopReason
	code   int
}{
	kernel.TimedOut:  {StopTimeout, abi.ExitTimeout},
	kernel.OverLimit: {StopLimit, abi.ExitLimit},
	kernel.Forbidden: {StopRefused, abi.ExitRefused},
	kernel.Crashed:   {StopCrash, abi.ExitLimit},
	kernel.Cancelled: {StopCancelled, 128 + int(abi.SIGINT)},
}

func newResult(outcome kernel.Outcome, out *output) Result {
	r := Result{ExitCode: outcome.Status.Code, Exited: outcome.Exited}
	explanation := ""
	for _, n := range outcome.Notices {
		r.Notices = append(r.Notices, Notice{noticeKinds[n.Kind], n.Message})
		if n.Kind == kernel.NotFound && r.ExitCode == abi.ExitNotFound {
			explanation = n.Message
		}
	}
	if stop := outcome.Stop; stop != nil {
		r.Stopped, r.ExitCode, explanation = stops[stop.Cause].reason, stops[stop.Cause].code, stop.Message
		switch stop.Cause {
		case kernel.TimedOut, kernel.OverLimit:
			if stop.Message != "" {
				r.Notices = append(r.Notices, Notice{NoticeLimit, stop.Message})
			}
		case kernel.Forbidden:
			r.Notices = append(r.Notices, Notice{NoticeRefused, stop.Message})
		case kernel.Cancelled:
			explanation = "" // the caller knows
		}
	}
	out.finish(&r, explanation)
	return r
}

type resultJSON struct {
	Stdout       string     `json:"stdout"`
	Stderr       string     `json:"stderr"`
	StdoutBase64 []byte     `json:"stdout_base64,omitempty"`
	StderrBase64 []byte     `json:"stderr_base64,omitempty"`
	ExitCode     int        `json:"exit_code"`
	Truncated    bool       `json:"truncated"`
	DurationMS   float64    `json:"duration_ms"`
	Stopped      StopReason `json:"stopped,omitempty"`
	Notices      []Notice   `json:"notices,omitempty"`
	HostPrograms []string   `json:"host_programs,omitempty"`
}

// MarshalJSON gives the form that "nacre --json" prints. The streams are strings; where one is not
// UTF-8, stdout_base64 or stderr_base64 holds its exact bytes as well.
func (r Result) MarshalJSON() ([]byte, error) {
	exact := func(stream []byte) []byte {
		if utf8.Valid(stream) {
			return nil
		}
		return stream
	}
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false) // left to the caller's encoder
	err := encoder.Encode(resultJSON{
		string(r.Stdout), string(r.Stderr), exact(r.Stdout), exact(r.Stderr), r.ExitCode, r.Truncated,
		milliseconds(r.Duration), r.Stopped, r.Notices, r.HostPrograms,
	})
	return buf.Bytes(), err
}

// UnmarshalJSON reads that form, with the exact bytes of each stream.
func (r *Result) UnmarshalJSON(data []byte) error {
	var j *resultJSON
	if err := json.Unmarshal(data, &j); err != nil || j == nil {
		return err
	}
	exact := func(text string, raw []byte) []byte {
		if len(raw) > 0 || text == "" {
			return raw
		}
		return []byte(text)
	}
	*r = Result{
		Stdout: exact(j.Stdout, j.StdoutBase64), Stderr: exact(j.Stderr, j.StderrBase64),
		ExitCode: j.ExitCode, Truncated: j.Truncated, Stopped: j.Stopped, Notices: j.Notices, HostPrograms: j.HostPrograms,
		Duration: fromMilliseconds(j.DurationMS),
	}
	return nil
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func fromMilliseconds(ms float64) time.Duration {
	return time.Duration(math.Round(ms*1000)) * time.Microsecond
}
