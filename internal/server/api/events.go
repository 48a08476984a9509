package api

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"
)

const (
	eventStreamType = "text/event-stream"
	// A stream begins with its first event, so that a quick failure still gets its own status, or
	// else after firstHeartbeat. Later heartbeats keep proxies from closing it.
	firstHeartbeat = 250 * time.Millisecond
	heartbeat      = 15 * time.Second
)

func wantsEvents(r *http.Request) bool {
	return slices.ContainsFunc(r.Header.Values("Accept"), func(accept string) bool { return strings.Contains(accept, eventStreamType) })
}

// eventStream sends server-sent events. It is safe for concurrent use.
type eventStream struct {
	w *pacedWriter
	// broken is called when the client has gone or stalled.
	broken context.CancelFunc

	mu    sync.Mutex
	timer *time.Timer // nil once stopped
}

func newEventStream(w *pacedWriter, broken context.CancelFunc) *eventStream {
	s := &eventStream{w: w, broken: broken}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = time.AfterFunc(firstHeartbeat, s.beat)
	return s
}

func (s *eventStream) beat() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timer != nil {
		_ = s.writeLocked([]byte(":\n\n")) // broken hears of it
		s.timer.Reset(heartbeat)
	}
}

// stop ends the heartbeats.
func (s *eventStream) stop() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer.Stop()
	s.timer = nil
}

// send sends an event whose data is a line of JSON.
func (s *eventStream) send(name string, line []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.writeLocked(event(name, line))
}

// sendLast is send for the event that ends the stream, after stop.
func (s *eventStream) sendLast(name string, line []byte) {
	s.begin()
	s.w.writeLast(event(name, line))
}

func event(name string, line []byte) []byte {
	return slices.Concat([]byte("event: "+name+"\ndata: "), line, []byte("\n"))
}

func (s *eventStream) begin() {
	if s.w.status == 0 {
		s.w.Header().Set("Content-Type", eventStreamType)
		s.w.Header().Set("Cache-Control", "no-store")
		s.w.Header().Set("X-Accel-Buffering", "no")
	}
}

func (s *eventStream) writeLocked(b []byte) error {
	s.begin()
	_, err := s.w.Write(b)
	if err == nil {
		err = s.w.FlushError()
	}
	if err != nil {
		s.broken()
	}
	return err
}

// chunk is some of a stream. Base64 has the exact bytes where they are not UTF-8.
type chunk struct {
	Text   string `json:"text"`
	Base64 []byte `json:"text_base64,omitempty"`
}

// outputEvents sends what is written to it as events of one name, cut between characters.
type outputEvents struct {
	stream *eventStream
	name   string
	// unfinished is the start of a character.
	unfinished []byte
	// kept is the start of the output, up to keep bytes, and cut says that there was more.
	keep int64
	kept []byte
	cut  bool
}

func (o *outputEvents) Write(b []byte) (int, error) {
	const piece = 32 << 10
	fits := min(int64(len(b)), o.keep-int64(len(o.kept)))
	o.kept, o.cut = append(o.kept, b[:fits]...), o.cut || fits < int64(len(b))
	for next := range slices.Chunk(b, piece) {
		o.unfinished = append(o.unfinished, next...)
		all, whole := o.unfinished, len(o.unfinished)
		for i := len(all) - 1; i >= max(0, len(all)-utf8.UTFMax+1); i-- {
			if utf8.RuneStart(all[i]) && !utf8.FullRune(all[i:]) {
				whole = i
			}
		}
		if err := o.send(all[:whole]); err != nil {
			return 0, err
		}
		o.unfinished = slices.Delete(all, 0, whole)
	}
	return len(b), nil
}

func (o *outputEvents) flush() { _ = o.send(o.unfinished) } // the stream's broken hears of a failure

func (o *outputEvents) send(b []byte) error {
	if len(b) == 0 {
		return nil
	}
	c := chunk{Text: string(b)}
	if !utf8.Valid(b) {
		c.Base64 = b
	}
	return o.stream.send(o.name, encode(c))
}
