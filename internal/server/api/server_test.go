package api

import (
	"io"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/server/servertest"
	"github.com/nacre-sh/nacre/internal/server/store/natstest"
)

// sample is a request that a route answers with success, for a furnished shell.
type sample struct {
	route
	request, body string
	// ofShell says that it names the shell, and loads that it brings the shell into memory.
	ofShell, loads bool
}

var mcpHeaders = []string{"Content-Type", jsonType, "Accept", jsonType + ", " + eventStreamType}

// samples has one for each route, so a new route comes under every test here. Deletion comes last.
func samples(id string) (all []sample) {
	bodies := map[string]string{
		"POST /v1/shells/{id}/run":            servertest.Script("echo changed >dir/file"),
		"POST /v1/shells/{id}/jobs":           servertest.Script("echo changed >dir/file"),
		"PUT /v1/shells/{id}/files/{path...}": "changed",
		"PUT /v1/shells/{id}/tar/{path...}":   pack(member{name: "file", text: "changed"}),
		"POST /mcp":                           `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"bash","arguments":{"command":"echo changed >dir/file"}}}`,
	}
	fill := strings.NewReplacer("{id}", id, "files/{path...}", "files/workspace/dir/file", "{path...}", "workspace/dir",
		"{job}", "bg_1", "{artifact}", "0", "/mcp", "/mcp?shell="+id)
	var last []sample
	for _, rt := range routes {
		s := sample{route: rt, request: fill.Replace(rt.pattern), body: bodies[rt.pattern]}
		s.ofShell = strings.Contains(s.request, id)
		s.loads = strings.Contains(rt.pattern, "{id}/") || rt.pattern == "POST /mcp"
		if rt.pattern == "DELETE /v1/shells/{id}" {
			last = append(last, s)
		} else {
			all = append(all, s)
		}
	}
	return append(all, last...)
}

func (u user) try(s sample) answer {
	u.site.t.Helper()
	if s.pattern == "POST /mcp" {
		return u.do(s.request, s.body, mcpHeaders...)
	}
	return u.do(s.request, s.body)
}

// furnished returns a shell with a file, a job and an artifact.
func (u user) furnished() shell {
	sh := u.newShell()
	sh.ask("PUT /files/workspace/dir/file", "secret").is(204)
	sh.ask("POST /jobs", servertest.Script("seq 10000")).is(201)
	equal(u.site.t, sh.awaitJob("bg_1").Artifact, "0")
	return sh
}

func (u user) succeeds(s sample) {
	u.site.t.Helper()
	if a := u.try(s); a.Status/100 != 2 {
		u.site.t.Errorf("%s: %d %s", s.request, a.Status, a.Body)
	}
}

func TestEveryRouteKeepsOthersOut(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	sh, own := s.acme.furnished(), s.other.newShell()
	absent := samples(strings.Repeat("0", len(sh.id)))
	for i, each := range samples(sh.id) {
		for token, words := range map[string]string{"": "no token", s.acme.Token + "A": "unknown", strings.ToLower(s.acme.Token): "unknown"} {
			stranger := s.acme
			stranger.Token = token
			stranger.try(each).fails(unauthorized, words)
		}
		if each.ofShell {
			equal(t, s.other.try(each).fails(shellNotFound, "").Body, s.other.try(absent[i]).Body)
		}
	}
	s.other.do("POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, append(mcpHeaders, "Mcp-Session-Id", sh.id)...).fails(shellNotFound, "")
	s.other.do("DELETE /mcp", "", "Mcp-Session-Id", sh.id).fails(shellNotFound, "")
	own.ask("GET /files/workspace/dir/file", "").fails(fileNotFound, "")
	own.ask("GET /jobs/bg_1", "").fails(jobNotFound, "")
	own.ask("DELETE /jobs/bg_1", "").fails(jobNotFound, "")
	own.ask("GET /artifacts/0", "").fails(artifactNotFound, "")
	if list := s.other.do("GET /v1/shells", "").Body; strings.Contains(list, sh.id) || !strings.Contains(list, own.id) {
		t.Errorf("the other tenant's list is %s", list)
	}

	sh.prints("cat dir/file", "secret")
	for _, each := range samples(sh.id) {
		s.acme.succeeds(each)
	}
}

func TestEveryRouteRefusesWhatItDoesNotTake(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	for _, each := range samples(s.acme.newShell().id) {
		odd := each
		odd.request, _, _ = strings.Cut(each.request, "?")
		odd.request += "?odd=1"
		s.acme.try(odd).fails(invalidRequest, `"odd"`)
		if each.route.body != streamedBody {
			each.body = `{"odd": 1}`
			s.acme.try(each).fails(invalidRequest, "")
		}
	}
}

func TestEveryRouteCountsAgainstTheRate(t *testing.T) {
	t.Parallel()
	s := newSite(t, "quotas: {requests_per_second: 1}")
	for _, each := range samples("none") {
		var a answer
		eventually(t, "a refusal", func() bool { a = s.acme.try(each); return a.Status == http.StatusTooManyRequests })
		equal(t, a.fails(tooManyRequests, "1 a second").Header.Get("Retry-After"), "1")
	}
	s.other.do("GET /v1/shells", "").is(200)
}

// stalled sends the head of a request, and nothing of its body.
func (u user) stalled(s sample, length int64) answer {
	body, never := io.Pipe()
	defer never.Close()
	method, path, _ := strings.Cut(s.request, " ")
	r := must(http.NewRequestWithContext(u.site.t.Context(), method, u.URL+path, body))
	r.Header.Set("Authorization", "Bearer "+u.Token)
	r.ContentLength = length
	response := must(http.DefaultClient.Do(r))
	defer response.Body.Close()
	return u.site.checked(s.request, "", servertest.Response{Status: response.StatusCode, Header: response.Header, Body: string(must(io.ReadAll(response.Body)))})
}

func TestEveryBodyIsBoundedInSizeAndTime(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	sh := s.acme.furnished()
	s.config.Patience = 2 * time.Second
	var all sync.WaitGroup
	for _, each := range samples(sh.id) {
		if each.route.body != noBody {
			all.Go(func() { s.acme.stalled(each, 1<<40).fails(tooLarge, "MiB") })
			all.Go(func() { s.acme.stalled(each, 100).fails(slowClient, "slowly") })
		}
	}
	all.Wait()
	s.config.Patience = time.Minute
	sh.prints("ls -A dir; cat dir/file", "file\nsecret")
}

func TestABodyOfUnknownLengthIsBoundedToo(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "policy: {limits: {file_bytes: 1MiB}}").acme.newShell()
	for request, want := range map[string][]code{"POST /run": {tooLarge}, "PUT /files/workspace/big": {tooLarge, noSpace}} {
		method, path, _ := strings.Cut(request, " ")
		response := must(sh.Open(t.Context(), method, sh.path()+path, io.MultiReader(strings.NewReader(strings.Repeat(" ", maxJSON+1)))))
		a := answer{servertest.Response{Body: string(must(io.ReadAll(response.Body)))}, t, request}
		if response.Body.Close(); !slices.Contains(want, parse[struct{ Error problem }](a).Error.Code) {
			t.Errorf("%s: %s", request, a.Body)
		}
	}
	sh.prints("ls -A", "")
}

func TestAClientThatStopsReadingLosesItsRun(t *testing.T) {
	t.Parallel()
	s := newSite(t, "policy: {limits: {time: 1h}}")
	sh := s.acme.newShell()
	sh.prints("yes | head -1", "y\n")
	s.config.Patience = 2 * time.Second
	response := must(sh.Open(t.Context(), "POST", sh.path()+"/run", strings.NewReader(servertest.Script("yes; sleep 1h")), "Accept", eventStreamType))
	defer response.Body.Close()
	sh.prints("echo next", "next\n")
}

func TestEveryRouteSaysWhenTheNodeDrains(t *testing.T) {
	t.Parallel()
	s := newSiteOn(t, natstest.Start(t), "")
	sh, nobody := s.acme.furnished(), user{servertest.Client{URL: s.url}, s}
	nobody.do("GET /healthz", "").is(200)
	s.drain()
	nobody.do("GET /healthz", "").fails(unavailable, "")
	for _, each := range samples(sh.id) {
		if each.pattern != "GET /openapi.yaml" {
			s.acme.try(each).fails(unavailable, "")
		}
	}
}

func TestAShellThatNoLongerFitsIsKept(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	sh := s.acme.furnished()
	s.configure("policy: {limits: {file_bytes: 1KiB}}")
	for _, each := range samples(sh.id) {
		if each.loads {
			s.acme.try(each).fails(conflict, "does not fit")
		}
	}
	s.configure("")
	sh.prints("cat dir/file", "secret")
}

func TestAFailureShowsNoHostPath(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "private")
	check(t, os.Mkdir(dir, 0o755))
	s := newSite(t, mounting(dir, ""))
	sh := s.acme.newShell()
	check(t, os.Remove(dir))
	for _, each := range samples(sh.id) {
		if !each.loads {
			continue
		}
		if a := s.acme.try(each).fails(internalError, "operator"); strings.Contains(a.Body, "private") {
			t.Error(a.Body)
		}
	}
}

func TestEveryRouteIsPassedToTheShellsNode(t *testing.T) {
	t.Parallel()
	owner := newSiteOn(t, natstest.Start(t), "")
	front, sh := owner.peer(), owner.acme.furnished()
	far := shell{front.acme, sh.id}
	big := strings.Repeat("\xff\x00 data", 1<<18)
	far.ask("PUT /files/workspace/big", big).is(204)
	equal(t, far.ask("GET /files/workspace/big", "").Body, big)
	equal(t, streamed(t, far.run("echo a", "Accept", eventStreamType)).stdout, "a\n")
	far.ask("PUT /files/workspace/dir", "x").fails(conflict, "directory")

	hangUp := far.begin("POST /run", servertest.Script(gate))
	far.awaitFile("began")
	hangUp()
	far.prints("rm big; echo next", "next\n")

	for _, each := range samples(sh.id) {
		if each.ofShell {
			front.other.try(each).fails(shellNotFound, "")
		}
		front.acme.succeeds(each)
	}
	equal(t, front.shells.Stats().Loads, 0)
	sh.ask("GET ", "").fails(shellNotFound, "")
}

func TestWhatIsNoRoute(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	sh, nobody := s.acme.newShell(), user{servertest.Client{URL: s.url}, s}
	for request, want := range map[string]code{
		"GET /": routeNotFound, "GET /metrics": routeNotFound, "GET /mcp": methodNotAllowed, "PUT /v1/shells": methodNotAllowed,
		"GET " + sh.path() + "/tar": routeNotFound, "PUT " + sh.path() + "/files": routeNotFound,
	} {
		s.acme.do(request, "").fails(want, "")
		nobody.do(request, "").fails(unauthorized, "")
	}
	equal(t, s.acme.do("PUT /v1/shells", "").Header.Get("Allow"), "GET, POST")
	for _, id := range []string{"*", "%3E", "a.b", "a%20b", "%00", strings.Repeat("a", 5000)} {
		s.acme.do("GET /v1/shells/"+id, "").fails(shellNotFound, "")
		s.acme.do("GET /v1/shells/"+id+"/patch", "").fails(shellNotFound, "")
	}
	equal(t, s.acme.do("GET /openapi.yaml", "").Body, string(must(os.ReadFile("openapi.yaml"))))
}

func TestQuotas(t *testing.T) {
	t.Parallel()
	s := newSite(t, "quotas: {shells: 2, concurrent_runs: 1, stored_bytes: 64KiB}")
	refused := func(a answer, want code, words string) {
		t.Helper()
		if seconds, _ := strconv.Atoi(a.fails(want, words).Header.Get("Retry-After")); seconds < 1 {
			t.Errorf("%s: the headers are %v", a.request, a.Header)
		}
	}
	a, b, others := s.acme.newShell(), s.acme.newShell(), s.other.newShell()
	refused(s.acme.do("POST /v1/shells", ""), tooManyShells, "2 shells")
	refused(a.ask("POST /fork", ""), tooManyShells, "2 shells")
	refused(s.acme.do("POST /mcp", initialize, mcpHeaders...), tooManyShells, "2 shells")

	a.prints("echo kept >file", "")
	refused(a.run("echo lost >file; seq 50000 >big"), storageFull, "64 KiB")
	refused(a.ask("PUT /files/workspace/big", strings.Repeat("x", 100<<10)), storageFull, "64 KiB")
	a.prints("cat *", "kept\n")

	a.ask("POST /jobs", servertest.Script("sleep 1h")).is(201)
	for _, each := range samples(b.id) {
		if strings.Contains(each.body, "echo") || strings.HasSuffix(each.pattern, "/patch") {
			refused(s.acme.try(each), tooManyRuns, "1 at once")
		}
	}
	others.prints("echo free", "free\n")
	a.ask("DELETE /jobs/bg_1", "").is(200)
	eventually(t, "the job's place", func() bool { return b.run(":").Status == http.StatusOK })
	a.ask("DELETE ", "").is(204)
	s.acme.newShell()
}

func TestANodeThatIsShortOfMemoryRefuses(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	sh := s.acme.furnished()
	for {
		release, err := s.config.Node.Tenant("acme").Hold(t.Context(), artifactMemory)
		if err != nil {
			break
		}
		defer release()
	}
	sh.ask("GET /artifacts/0", "").fails(overloaded, "memory")
}

func TestRevokingATokenEndsItsRun(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	sh := s.acme.newShell()
	var running sync.WaitGroup
	running.Go(func() { sh.run(gate).fails(unauthorized, "revoked") })
	sh.awaitFile("began")
	s.tenantsText = "tenants: {acme: {tokens: []}}\n"
	s.configure("")
	running.Wait()
}

func TestShells(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	first := s.acme.newShell()
	first.prints("mkdir d; cd d; x=1; f() { echo f$x; }; echo a >file", "")
	forked := first.ask("POST /fork", "{}").is(201)
	fork := shell{s.acme, parse[shellJSON](forked).ID}
	equal(t, forked.Header.Get("Location"), fork.path())
	fork.prints("f; x=2; echo b >>file", "f1\n")
	first.prints("f; cat file", "f1\na\n")
	if info := parse[shellJSON](first.ask("GET ", "").is(200)); info.ID != first.id || info.StoredBytes == 0 || info.UsedAt.Before(info.CreatedAt) {
		t.Errorf("the shell is %+v", info)
	}

	want, got := map[string]bool{first.id: true, fork.id: true, s.acme.newShell().id: true}, map[string]bool{}
	for after, pages := "", 0; pages == 0 || after != ""; pages++ {
		page := parse[struct {
			Shells []shellJSON
			Next   string
		}](s.acme.do("GET /v1/shells?limit=2&after="+after, "").is(200))
		equal(t, len(page.Shells), 2-pages)
		for _, info := range page.Shells {
			got[info.ID] = true
		}
		after = page.Next
	}
	equal(t, maps.Equal(got, want), true)
	for _, limit := range []string{"0", "1001", "x", "", "1&limit=1"} {
		s.acme.do("GET /v1/shells?limit="+limit, "").fails(invalidRequest, "limit")
	}

	var running sync.WaitGroup
	running.Go(func() { first.run("cd ..;"+gate).fails(unavailable, "not kept") })
	first.awaitFile("began")
	first.ask("DELETE ", "").is(204)
	running.Wait()
	first.ask("DELETE ", "").fails(shellNotFound, "")
	fork.prints("f; cat file", "f2\na\nb\n")
}
