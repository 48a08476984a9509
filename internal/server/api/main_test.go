package api

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/server/admit"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/servertest"
	"github.com/nacre-sh/nacre/internal/server/store"
	"github.com/nacre-sh/nacre/internal/server/tenant"
	"github.com/nacre-sh/nacre/interp"
)

var engine *interp.Engine

// TestMain ends a whole run of the tests by checking that they have drawn out all that openapi.yaml describes.
func TestMain(m *testing.M) {
	engine = must(interp.NewEngine(context.Background(), interp.EngineConfig{}))
	status := m.Run()
	engine.Close()
	given := func(name string) string { return flag.Lookup("test." + name).Value.String() }
	if unseen := spec.unseen(); status == 0 && given("run")+given("skip")+given("list") == "" && len(unseen) > 0 {
		fmt.Printf("openapi.yaml describes what no test has seen:\n%s\n", strings.Join(unseen, "\n"))
		status = 1
	}
	os.Exit(status)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %.500q, want %.500q", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for giveUp := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			t.Fatal("waited in vain for " + what)
		}
	}
}

// site is a Server on loopback with two tenants.
type site struct {
	*Server
	t           testing.TB
	url         string
	file        tenant.File
	tenantsText string
	acme, other user
	drain       func()
}

// newSite starts one. defaults is that key of the tenants file.
func newSite(t testing.TB, defaults string) *site {
	t.Helper()
	return newSiteOn(t, "", defaults)
}

func newSiteOn(t testing.TB, nats, defaults string) *site {
	t.Helper()
	s := &site{t: t, file: tenant.File{Path: filepath.Join(t.TempDir(), "tenants.yaml")}}
	s.acme = user{site: s, Client: servertest.Client{Token: must(s.file.AddToken("acme"))}}
	s.other = user{site: s, Client: servertest.Client{Token: must(s.file.AddToken("other"))}}
	s.tenantsText = string(must(os.ReadFile(s.file.Path)))
	s.start(nats, must(tenant.Open(s.file)))
	s.configure(defaults)
	return s
}

// peer starts another node of a site that is on an external NATS.
func (s *site) peer() *site {
	p := &site{t: s.t, acme: s.acme, other: s.other}
	p.acme.site, p.other.site = p, p
	p.start(s.config.Fleet.Store.URL, s.config.Tenants)
	return p
}

func (s *site) start(nats string, tenants *tenant.Registry) {
	web := httptest.NewUnstartedServer(nil)
	s.url = "http://" + web.Listener.Addr().String()
	s.acme.URL, s.other.URL = s.url, s.url
	log := slog.New(slog.DiscardHandler)
	s.Server = must(Open(s.t.Context(), Config{
		Tenants: tenants, Node: must(admit.New(admit.Config{Memory: 2 << 30})), Log: log, Patience: time.Minute,
		Fleet: fleet.Config{Engine: engine, Store: store.Config{Dir: s.t.TempDir(), URL: nats, Advertise: s.url, Lease: time.Minute, Logger: log}},
	}))
	web.Config.Handler = s.Server
	web.Start()
	s.drain = sync.OnceFunc(func() {
		ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
		defer cancel()
		s.Drain(ctx)
	})
	s.t.Cleanup(func() { web.CloseClientConnections(); s.drain(); web.Close() })
}

func (s *site) configure(defaults string) {
	s.t.Helper()
	check(s.t, os.WriteFile(s.file.Path, []byte(s.tenantsText+"defaults: {"+defaults+"}\n"), 0o600))
	check(s.t, s.config.Tenants.Reload())
}

// mounting returns defaults that put a host directory at /workspace.
func mounting(dir, policy string) string {
	return fmt.Sprintf("mounts: [{path: /workspace, host_dir: %q}], policy: {%s}", dir, policy)
}

// user is a client, each of whose answers is held to openapi.yaml.
type user struct {
	servertest.Client
	site *site
}

type answer struct {
	servertest.Response
	t       testing.TB
	request string
}

// do sends a request such as "GET /healthz".
func (u user) do(request, body string, headers ...string) answer {
	u.site.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	response, err := u.Do(u.site.t.Context(), method, path, body, headers...)
	if err != nil {
		u.site.t.Errorf("%s: %v", request, err)
		return answer{t: u.site.t, request: request}
	}
	return u.site.checked(request, body, response)
}

func (s *site) checked(request, body string, response servertest.Response) answer {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	_, pattern := s.mux.Handler(httptest.NewRequest(method, path, nil))
	for _, fault := range spec.check(pattern, body, response) {
		s.t.Errorf("%s: status %d: by openapi.yaml, %s", request, response.Status, fault)
	}
	return answer{response, s.t, request}
}

func (a answer) is(status int) answer {
	a.t.Helper()
	if a.Status != status {
		a.t.Errorf("%s: got %d %.300s, want %d", a.request, a.Status, a.Body, status)
	}
	return a
}

// fails checks the error's code, and that its message has some words.
func (a answer) fails(want code, words string) answer {
	a.t.Helper()
	if got := parse[struct{ Error problem }](a).Error; a.Status != statuses[want] || got.Code != want || !strings.Contains(got.Message, words) {
		a.t.Errorf("%s: got %d %.300s, want %s with %q", a.request, a.Status, a.Body, want, words)
	}
	return a
}

func parse[T any](a answer) (value T) {
	a.t.Helper()
	if err := json.Unmarshal([]byte(a.Body), &value); err != nil {
		a.t.Errorf("%s: %v in %d %.300q", a.request, err, a.Status, a.Body)
	}
	return value
}

// shell is a user's, at a path.
type shell struct {
	user
	id string
}

func (u user) newShell() shell {
	u.site.t.Helper()
	return shell{u, parse[shellJSON](u.do("POST /v1/shells", "").is(201)).ID}
}

func (s shell) path() string { return "/v1/shells/" + s.id }

// ask sends a request such as "GET /patch".
func (s shell) ask(request, body string, headers ...string) answer {
	s.site.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	return s.do(method+" "+s.path()+path, body, headers...)
}

func (s shell) run(script string, headers ...string) answer {
	s.site.t.Helper()
	return s.ask("POST /run", servertest.Script(script), headers...)
}

// prints runs a script, and checks its two streams together.
func (s shell) prints(script, want string) {
	s.site.t.Helper()
	result := parse[interp.Result](s.run(script).is(200))
	equal(s.site.t, string(result.Stdout)+string(result.Stderr), want)
}

func (s shell) awaitFile(name string) {
	s.site.t.Helper()
	eventually(s.site.t, name, func() bool { return s.ask("GET /files/workspace/"+name, "").Status == 200 })
}

func (s shell) awaitJob(id string) (job jobJSON) {
	s.site.t.Helper()
	eventually(s.site.t, "the end of "+id, func() bool {
		job = parse[jobJSON](s.ask("GET /jobs/"+id, "").is(200))
		return job.Status != "running"
	})
	return job
}

// gate holds up a run until the file "go" appears. The file "began" shows that it has been reached.
const gate = "echo >began; until [ -e go ]; do sleep 0.01; done"

// openGate goes behind the API, through which nothing can be written while a run has the turn.
func (s shell) openGate() {
	hold := must(s.site.shells.Observe(s.site.t.Context(), "acme", s.id))
	defer hold.Release()
	check(s.site.t, controlsOf(hold).Tree.Mkdir("/workspace/go", 0o755))
}

// begin sends a request in the background, and returns a way to hang up.
func (s shell) begin(request, body string, headers ...string) (hangUp func()) {
	method, path, _ := strings.Cut(request, " ")
	ctx, cancel := context.WithCancel(s.site.t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		if response, err := s.Do(ctx, method, s.path()+path, body, headers...); err == nil {
			s.site.t.Errorf("%s was answered: %d %s", request, response.Status, response.Body)
		}
	}()
	return func() { cancel(); <-done }
}
