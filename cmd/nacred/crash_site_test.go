//go:build unix

package main_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/nacre-sh/nacre/internal/server/servertest"
	"github.com/nacre-sh/nacre/internal/server/store/natstest"
)

func init() { natstest.ServeIfAsked() }

// longWait bounds what should take seconds, on a machine that may be very busy.
const longWait = 3 * time.Minute

// site is a tenants file for any number of nodes. Its one tenant can see the directory gate.
type site struct {
	t                    *testing.T
	nacred               servertest.Binary
	tenants, token, gate string
}

// atGate holds up a run until the test calls openGate.
const atGate = `: > /tmp/waiting; until [ -e /gate/open ]; do sleep 0.05; done; `

func newSite(t *testing.T) *site {
	s := &site{t: t, nacred: servertest.Self(nil), tenants: filepath.Join(t.TempDir(), "tenants.yaml"), gate: t.TempDir()}
	const file = "version: 1\ntenants:\n  acme:\n    policy:\n      limits: {time: 10m}\n    mounts:\n      - {path: /gate, host_dir: %q, read_only: true}\n"
	succeed(t, os.WriteFile(s.tenants, fmt.Appendf(nil, file, s.gate), 0o600))
	var err error
	s.token, err = s.nacred.Token(t.TempDir(), "acme", "--tenants", s.tenants)
	succeed(t, err)
	return s
}

func (s *site) openGate() { succeed(s.t, os.WriteFile(filepath.Join(s.gate, "open"), nil, 0o600)) }

// process is a node, and the tenant's client of it.
type process struct {
	*servertest.Node
	client servertest.Client
	t      *testing.T
}

func (s *site) start(data string, flags ...string) *process {
	s.t.Helper()
	node, err := s.nacred.Start(data, append(flags, "--tenants", s.tenants)...)
	succeed(s.t, err)
	s.t.Cleanup(func() {
		if node.Kill(); s.t.Failed() {
			warnings := regexp.MustCompile(`.*"(WARN|ERROR)".*\n|(?s:\n(panic|fatal error): .{1,1000})`)
			s.t.Logf("%s warned:\n%s", node.URL, warnings.FindAllString(node.Log(), 20))
		}
	})
	transport := &http.Transport{MaxIdleConnsPerHost: 16}
	s.t.Cleanup(transport.CloseIdleConnections)
	client := servertest.Client{URL: node.URL, Token: s.token, HTTP: &http.Client{Transport: transport, Timeout: longWait}}
	return &process{node, client, s.t}
}

// join starts a node of an external NATS.
func (s *site) join(nats, lease string, flags ...string) *process {
	s.t.Helper()
	return s.start(s.t.TempDir(), append(flags, "--nats", nats, "--lease", lease)...)
}

func (p *process) create() (shell string) {
	p.t.Helper()
	persist(p.t, func() (err error) {
		shell, err = p.client.Create(p.t.Context())
		return err
	})
	return shell
}

// run runs a script that is safe to repeat, until it is answered.
func (p *process) run(shell, script, want string, headers ...string) {
	p.t.Helper()
	var got servertest.Result
	persist(p.t, func() (err error) {
		got, err = p.client.Run(p.t.Context(), shell, script, headers...)
		return err
	})
	if got != (servertest.Result{Stdout: want}) {
		p.t.Fatalf("%s: got %+v, want %q", script, got, want)
	}
}

// runToGate returns once a script has got to atGate, with a function that waits for its answer.
func (p *process) runToGate(shell, script string, headers ...string) (wait func() error) {
	p.t.Helper()
	done := make(chan error, 1)
	go func() {
		_, err := p.client.Run(p.t.Context(), shell, script, headers...)
		done <- err
	}()
	await(p.t, "the run's start", func() bool { return p.status("GET", "/v1/shells/"+shell+"/files/tmp/waiting") == http.StatusOK })
	return func() error { return <-done }
}

func (p *process) status(method, path string) int {
	p.t.Helper()
	response, err := p.client.Do(p.t.Context(), method, path, "")
	succeed(p.t, err)
	return response.Status
}

func (p *process) metric(name string) int {
	p.t.Helper()
	response, err := servertest.Client{URL: p.Metrics}.Do(p.t.Context(), "GET", "/metrics", "")
	succeed(p.t, err)
	found := regexp.MustCompile(`\nnacred_` + name + ` (.*)`).FindStringSubmatch(response.Body)
	if found == nil {
		p.t.Fatalf("there is no metric %s", name)
	}
	value, err := strconv.ParseFloat(found[1], 64)
	succeed(p.t, err)
	return int(value)
}

// shellStream describes the stream of shells, once it has a leader.
func shellStream(t *testing.T, js jetstream.JetStream) (info *jetstream.StreamInfo) {
	t.Helper()
	await(t, "an answer from the stream", func() bool {
		stream, err := js.Stream(t.Context(), "NACRE_SHELLS")
		if err == nil {
			info = stream.CachedInfo()
		}
		return err == nil && (info.Cluster == nil || info.Cluster.Leader != "")
	})
	return info
}

func isUnavailable(err error) bool {
	refusal, ok := errors.AsType[*servertest.StatusError](err)
	return ok && refusal.Status == http.StatusServiceUnavailable
}

// persist repeats a call while it is answered with 503.
func persist(t *testing.T, call func() error) {
	t.Helper()
	var err error
	await(t, "an answer other than 503", func() bool { err = call(); return !isUnavailable(err) })
	succeed(t, err)
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(longWait); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never came about: " + what)
		}
	}
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}
