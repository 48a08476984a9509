package mcpserver

import (
	"strings"
	"sync"
	"time"
)

const (
	progressInterval = 100 * time.Millisecond
	// heartbeat is how long a silent command goes without a notification, which keeps a client
	// that restarts its timeout on progress from giving up.
	heartbeat  = 5 * time.Second
	maxMessage = 2 << 10
)

// progress turns a call's live output into notifications of a bounded size and rate. A slow client
// never holds up the command.
type progress struct {
	stopping, stopped chan struct{}

	mu     sync.Mutex
	unsent string
}

func startProgress(send func(count int, message string)) *progress {
	p := &progress{stopping: make(chan struct{}), stopped: make(chan struct{})}
	go func() {
		defer close(p.stopped)
		count, sent := 0, time.Now()
		for ticks := time.Tick(progressInterval); ; {
			select {
			case <-p.stopping:
				return
			case <-ticks:
			}
			if message := p.take(); message != "" || time.Since(sent) >= heartbeat {
				count, sent = count+1, time.Now()
				send(count, message)
			}
		}
	}()
	return p
}

func (p *progress) add(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.unsent += text; len(p.unsent) > maxMessage {
		p.unsent = "…" + strings.ToValidUTF8(p.unsent[len(p.unsent)-maxMessage:], "")
	}
}

func (p *progress) take() (message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	message, p.unsent = p.unsent, ""
	return message
}

// stop returns once no more notifications will be sent.
func (p *progress) stop() {
	close(p.stopping)
	<-p.stopped
}
