package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/server/servertest"
	"github.com/nacre-sh/nacre/internal/server/store/natstest"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func contents(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	noError(t, err)
	return string(text)
}

// daemon is a node with one tenant, which has one shell unless the node is bare.
type daemon struct {
	*servertest.Node
	data, shell string
	client      servertest.Client
}

func startBare(t *testing.T, data string, flags ...string) *daemon {
	t.Helper()
	node, err := nacred.Start(data, append(flags, "--lease", "1m")...)
	noError(t, err)
	t.Cleanup(node.Kill)
	return &daemon{Node: node, data: data, client: servertest.Client{URL: node.URL}}
}

func startDaemon(t *testing.T, flags ...string) *daemon {
	t.Helper()
	d := startBare(t, t.TempDir(), flags...)
	d.furnish(t)
	return d
}

// furnish adds the tenant once the node is running, and gives it no signal.
func (d *daemon) furnish(t *testing.T) {
	t.Helper()
	var err error
	d.client.Token, err = nacred.Token(d.data, "acme")
	noError(t, err)
	d.shell, err = d.client.Create(t.Context())
	noError(t, err)
}

func (d *daemon) prints(t *testing.T, script, want string) {
	t.Helper()
	if got, err := d.client.Run(t.Context(), d.shell, script); err != nil || got.Stdout != want {
		t.Fatalf("%s: got %+v, %v, want %q", script, got, err, want)
	}
}

func (d *daemon) status(t *testing.T, c servertest.Client, path string) int {
	t.Helper()
	response, err := c.Do(t.Context(), "GET", path, "")
	noError(t, err)
	return response.Status
}

func (d *daemon) metrics(t *testing.T) string {
	t.Helper()
	response, err := servertest.Client{URL: d.Metrics}.Do(t.Context(), "GET", "/metrics", "")
	noError(t, err)
	return response.Body
}

// signal waits until the log has some text.
func (d *daemon) signal(t *testing.T, signal os.Signal, logged string) string {
	t.Helper()
	noError(t, d.Process.Signal(signal))
	line, err := d.Await(logged)
	noError(t, err)
	return line
}

func TestTheOperatorsAddress(t *testing.T) {
	t.Parallel()
	d := startDaemon(t)
	d.prints(t, "echo a >file", "")
	d.prints(t, "cat file", "a\n")
	metrics := d.metrics(t)
	for _, want := range []string{`nacred_requests_total{route="POST /v1/shells/{id}/run",status="200"} 2`, `nacred_tenant_requests_total{tenant="acme"} 3`, "nacred_resident_shells 1"} {
		if !strings.Contains(metrics, want+"\n") {
			t.Errorf("there is no %s in\n%s", want, metrics)
		}
	}
	operator := servertest.Client{URL: d.Metrics, Token: d.client.Token}
	got := [...]int{d.status(t, operator, "/healthz"), d.status(t, operator, "/v1/shells"), d.status(t, d.client, "/metrics")}
	if got != [...]int{200, 404, 404} {
		t.Errorf("the statuses are %v", got)
	}
}

func TestSIGHUPReadsTheTenantsUnlessTheyAreBad(t *testing.T) {
	t.Parallel()
	d := startDaemon(t)
	file := d.data + "/tenants.yaml"
	good := contents(t, file)
	d.prints(t, "x=1; seq 1", "1\n")

	noError(t, os.WriteFile(file, []byte("tenants: {acme: {quota: 1}}"), 0o600))
	if line := d.signal(t, syscall.SIGHUP, "kept the old tenants"); !strings.Contains(line, "line 1") {
		t.Error(line)
	}
	d.prints(t, "seq $x", "1\n")

	noError(t, os.WriteFile(file, []byte(good+"defaults: {policy: {deny: [seq]}}\n"), 0o600))
	d.signal(t, syscall.SIGHUP, `"reloaded","tenants":1`)
	d.prints(t, "seq 1; echo $? $x", "126 1\n")

	noError(t, os.WriteFile(file, []byte("tenants: {}"), 0o600))
	d.signal(t, syscall.SIGHUP, `"reloaded","tenants":0`)
	if status := d.status(t, d.client, "/v1/shells"); status != http.StatusUnauthorized {
		t.Errorf("a revoked token got %d", status)
	}
}

// begin starts a run that has printed a line, and returns the rest of its events.
func (d *daemon) begin(t *testing.T, script string) (rest func() string) {
	t.Helper()
	response, err := d.client.Open(t.Context(), "POST", "/v1/shells/"+d.shell+"/run", strings.NewReader(servertest.Script("echo; "+script)), "Accept", "text/event-stream")
	noError(t, err)
	for b := []byte{0}; b[0] != '}'; {
		_, err := io.ReadFull(response.Body, b)
		noError(t, err)
	}
	return func() string {
		defer response.Body.Close()
		events, _ := io.ReadAll(response.Body)
		return string(events)
	}
}

func TestSIGTERMLetsARunEnd(t *testing.T) {
	t.Parallel()
	data, gate := t.TempDir(), t.TempDir()
	noError(t, os.WriteFile(data+"/tenants.yaml", []byte("defaults:\n  mounts: [{path: /gate, host_dir: "+gate+"}]\n"), 0o600))
	d := startBare(t, data, "--drain", "2m")
	d.furnish(t)
	rest := d.begin(t, "until [ -e /gate/open ]; do sleep 0.02; done; echo kept >file")
	d.signal(t, syscall.SIGTERM, "draining")
	for d.status(t, d.client, "/healthz") != http.StatusServiceUnavailable {
		time.Sleep(time.Millisecond)
	}
	if _, err := d.client.Create(t.Context()); err == nil || !strings.Contains(err.Error(), "status 503") {
		t.Errorf("a new call got %v", err)
	}
	noError(t, os.WriteFile(gate+"/open", nil, 0o600))
	if events := rest(); !strings.Contains(events, `"exit_code":0`) {
		t.Error(events)
	}
	noError(t, d.Wait())

	next := startBare(t, data, "--drain", "10ms")
	next.client.Token, next.shell = d.client.Token, d.shell
	rest = next.begin(t, "echo lost >file; sleep 1h")
	noError(t, next.Stop())
	if events := rest(); strings.Contains(events, "event: result") {
		t.Error(events)
	}
	last := startBare(t, data)
	last.client.Token, last.shell = d.client.Token, d.shell
	last.prints(t, "cat file", "kept\n")
}

func TestNothingWrittenHoldsAToken(t *testing.T) {
	t.Parallel()
	audit := t.TempDir() + "/audit"
	d := startDaemon(t, "--audit", audit)
	token := d.client.Token
	d.prints(t, "echo first "+token, "first "+token+"\n")
	d.status(t, d.client, "/v1/shells/"+token+"/files/"+token+"?token="+token)
	d.status(t, servertest.Client{URL: d.URL, Token: token + "X"}, "/%0Aforged")
	noError(t, os.Rename(audit, audit+".1"))
	d.signal(t, syscall.SIGHUP, "reloaded")
	d.prints(t, "echo second", "second\n")
	metrics := d.metrics(t)
	noError(t, d.Stop())

	for text, want := range map[string]string{
		d.Log():                 `"tenant":"acme"`,
		contents(t, audit+".1"): `"shell":"acme/` + d.shell + `","args":["echo","first","nacre_***`,
		contents(t, audit):      `["echo","second"]`,
	} {
		if !strings.Contains(text, want) || strings.Contains(text+metrics, strings.TrimPrefix(token, "nacre_")) {
			t.Errorf("want %s and no token in\n%s", want, text)
		}
		for line := range strings.Lines(text) {
			if !json.Valid([]byte(line)) {
				t.Errorf("this is not JSON: %s", line)
			}
		}
	}
}

func TestAClientThatSendsNoRequestIsDropped(t *testing.T) {
	t.Parallel()
	d := startBare(t, t.TempDir(), "--client-timeout", "100ms")
	conn, err := net.Dial("tcp", strings.TrimPrefix(d.URL, "http://"))
	noError(t, err)
	defer conn.Close()
	noError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	_, _ = io.WriteString(conn, "GET /healthz HTTP/1.1\r\n") // it may be closed already
	if _, err := io.ReadAll(conn); errors.Is(err, os.ErrDeadlineExceeded) {
		t.Error("the connection stayed open")
	}
}

// certify writes a new certificate for loopback and its key to one file, and returns a client that trusts only that.
func certify(t *testing.T, file string) *http.Client {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	noError(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	noError(t, err)
	secret, err := x509.MarshalPKCS8PrivateKey(key)
	noError(t, err)
	text := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})...)
	noError(t, os.WriteFile(file, text, 0o600))
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(text)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
}

func TestTLSBetweenClientsAndNodesAndItsRenewal(t *testing.T) {
	t.Parallel()
	file := t.TempDir() + "/node.pem"
	trusting, flags := certify(t, file), []string{"--tls-cert", file, "--tls-key", file, "--nats", natstest.Start(t)}
	owner := startBare(t, t.TempDir(), flags...)
	owner.client.HTTP = trusting
	owner.furnish(t)
	owner.prints(t, "x=1", "")
	if status := owner.status(t, servertest.Client{URL: strings.Replace(owner.URL, "https", "http", 1)}, "/healthz"); status != http.StatusBadRequest {
		t.Errorf("plain HTTP got %d", status)
	}

	front := startBare(t, t.TempDir(), append(flags, "--tenants", owner.data+"/tenants.yaml")...)
	front.shell, front.client.Token, front.client.HTTP = owner.shell, owner.client.Token, trusting
	front.prints(t, "echo $x", "1\n")
	_, err := front.Await(`"forwarded_to":"` + owner.URL)
	noError(t, err)

	front.client.HTTP = certify(t, file)
	front.signal(t, syscall.SIGHUP, "reloaded")
	front.prints(t, "echo $x", "1\n")
	owner.signal(t, syscall.SIGHUP, "reloaded")
	later := make(chan error)
	for range 4 { // so that some need a new connection between the nodes
		go func() { _, err := front.client.Run(t.Context(), front.shell, "sleep 0.1"); later <- err }()
	}
	noError(t, errors.Join(<-later, <-later, <-later, <-later))
}
