// Package natstest gives tests external NATS servers on loopback, and a connection that they can break.
package natstest

import (
	"io"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Start starts a server with JetStream for the length of a test, and returns its URL.
func Start(t testing.TB) string {
	t.Helper()
	return StartIn(t, t.TempDir())
}

// StartIn is Start with the files in a directory.
func StartIn(t testing.TB, dir string) string {
	t.Helper()
	s, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, JetStream: true, StoreDir: dir,
	})
	if err != nil {
		t.Fatal(err)
	}
	s.Start()
	t.Cleanup(func() { s.Shutdown(); s.WaitForShutdown() })
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the NATS server did not start")
	}
	return s.ClientURL()
}

// Connect returns a client of the test's own.
func Connect(t testing.TB, url string, options ...nats.Option) jetstream.JetStream {
	t.Helper()
	conn, err := nats.Connect(url, append(options, nats.Timeout(time.Minute))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	if err != nil {
		t.Fatal(err)
	}
	return js
}

// Link relays connections to a server. It can hold up either direction, and loses nothing when it does.
type Link struct {
	URL string
	// While one is locked, nothing passes that way.
	Requests, Replies sync.Mutex
}

// NewLink returns a Link to the server at url.
func NewLink(t testing.TB, url string) *Link {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	link := &Link{URL: "nats://" + listener.Addr().String()}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			if upstream, err := net.Dial("tcp", strings.TrimPrefix(url, "nats://")); err == nil {
				go relay(upstream, client, &link.Requests)
				go relay(client, upstream, &link.Replies)
			} else {
				_ = client.Close()
			}
		}
	}()
	return link
}

func relay(to, from net.Conn, gate *sync.Mutex) {
	_, _ = io.Copy(gated{to, gate}, from)
	_ = to.Close()
}

type gated struct {
	to   io.Writer
	gate *sync.Mutex
}

func (g gated) Write(b []byte) (int, error) {
	g.gate.Lock()
	defer g.gate.Unlock()
	return g.to.Write(b)
}
