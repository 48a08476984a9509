package api

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/server/servertest"
	"github.com/nacre-sh/nacre/interp"
)

func TestRunTakesEachField(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "").acme.newShell()
	run := func(body string) interp.Result { return parse[interp.Result](sh.ask("POST /run", body).is(200)) }
	equal(t, string(run(`{"script": "echo \"$1|$2|$V|$PWD\"; cat", "args": ["$(a) b", "\ud83d\ude00"], "env": {"V": "'v"}, "cwd": "../tmp", "stdin": "in"}`).Stdout),
		"$(a) b|😀|'v|/tmp\nin")
	sh.prints(`echo "$1|$V|$PWD"`, "||/workspace\n")
	r := run(`{"script": "cat; printf '\\376' >&2; exit 3", "stdin_base64": "/wA="}`)
	equal(t, fmt.Sprintf("%q %q %d", r.Stdout, r.Stderr, r.ExitCode), `"\xff\x00" "\xfe" 3`)
	equal(t, run(`{"script": "sleep 1h", "timeout_ms": 1}`).Stopped, interp.StopTimeout)
	equal(t, run(`{"script": "echo", "timeout_ms": 18446744073709551615}`).ExitCode, 0)
	equal(t, run(`{"script": "seq 100000"}`).Truncated, true)
	equal(t, run(`{"script": "nope 2>/dev/null"}`).Notices[0].Kind, interp.NoticeNotFound)
}

func TestRunRefusesABadBody(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "").acme.newShell()
	for body, words := range map[string]string{
		``: "no script", `null`: "no script", `{"script": null}`: "no script", `ls`: "not JSON", `{"script": "ls"} {}`: "not JSON", `["ls"]`: "object",
		`{"Script": "ls"}`: `"Script"`, `{"script": 1}`: "a string", `{"script": "ls", "args": "a"}`: "a list",
		`{"script": "ls", "timeout_ms": -1}`: "whole number", `{"script": "ls", "timeout_ms": "5"}`: "whole number",
		`{"script": "ls", "env": {"a=b": ""}}`: "variable name", `{"script": "ls", "stdin": "", "stdin_base64": ""}`: "give one",
		`{"script": "ls", "stdin_base64": "a"}`: "base64", "{\"script\": \"\xff\"}": "UTF-8", `{"script": "\udcff"}`: "UTF-8",
	} {
		sh.ask("POST /run", body).fails(invalidRequest, words)
		sh.ask("POST /run", body, "Accept", eventStreamType)
	}
}

func TestLoneSurrogatesAreThoseThatJSONWouldReplace(t *testing.T) {
	pieces, random := []string{`\ud83d`, `\uDE00`, `\\`, `\u0041`, `ud83d`, `\"`, `a`}, rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var text, decoded string
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		check(t, json.Unmarshal([]byte(`"`+text+`"`), &decoded))
		if hasLoneSurrogate([]byte(text)) != strings.ContainsRune(decoded, utf8.RuneError) {
			t.Fatal(text)
		}
		hasLoneSurrogate([]byte(text[:random.IntN(len(text)+1)]))
	}
}

func TestARequestCannotReachTheHostOrLoosenItsPolicy(t *testing.T) {
	t.Parallel()
	host := t.TempDir()
	mounted := filepath.Join(host, "mounted")
	check(t, os.Mkdir(mounted, 0o755))
	check(t, os.WriteFile(host+"/outside", []byte("outside"), 0o644))
	check(t, os.WriteFile(mounted+"/.env", []byte("hidden"), 0o644))
	check(t, os.WriteFile(host+"/program", []byte("#!/bin/sh\necho ran\n"), 0o755))
	s := newSite(t, mounting(mounted, "hidden: [.env], deny: [seq]"))
	sh := s.acme.newShell()

	for _, field := range []string{"policy", "profile", "mounts", "root", "allow", "limits", "tenant"} {
		s.acme.do("POST /v1/shells", fmt.Sprintf(`{%q: %q}`, field, host)).fails(invalidRequest, field)
		for _, request := range []string{"POST /fork", "POST /run", "POST /jobs"} {
			sh.ask(request, fmt.Sprintf(`{%q: %q}`, field, host)).fails(invalidRequest, field)
		}
	}
	sh.prints("ln -s "+host+" link; ln -s .. up", "")
	for _, dir := range []string{host, "/" + host, "/workspace/link", "/workspace/up"} {
		sh.ask("GET /files"+dir+"/outside", "").fails(fileNotFound, "")
	}
	sh.ask("GET /tar"+host, "").fails(fileNotFound, "")
	sh.ask("GET /files/workspace/%2e%2e/outside", "").fails(invalidRequest, `".."`)
	sh.ask("GET /files/workspace/..%2Foutside", "").fails(invalidRequest, `".."`)
	sh.ask("GET /files/workspace/.env", "").fails(fileNotFound, "")
	if archive := sh.ask("GET /tar/workspace", "").is(200).Body; strings.Contains(archive, "hidden") || strings.Contains(archive, "outside") {
		t.Errorf("the archive is %q", archive)
	}
	for body, want := range map[string]int{
		fmt.Sprintf(`{"script": "cat outside", "cwd": %q}`, host):       1,
		fmt.Sprintf(`{"script": "program", "env": {"PATH": %q}}`, host): 127,
		`{"script": "seq 1"}`: 126,
	} {
		equal(t, parse[interp.Result](sh.ask("POST /run", body).is(200)).ExitCode, want)
	}
	sh.ask("PUT /files"+host+"/outside", "changed")
	sh.ask("PUT /tar"+host, pack(member{name: "outside", text: "changed"}))
	sh.ask("PUT /files/workspace/new", "x").is(204)
	equal(t, string(must(os.ReadFile(host+"/outside"))), "outside")
	equal(t, len(must(os.ReadDir(mounted))), 1)

	s.configure(mounting(mounted, "limits: {time: 10ms}"))
	const long = `{"script": "sleep 1h", "timeout_ms": 3600000000}`
	equal(t, parse[interp.Result](sh.ask("POST /run", long)).Stopped, interp.StopTimeout)
	equal(t, sh.awaitJob(parse[jobJSON](sh.ask("POST /jobs", long)).ID).Stopped, interp.StopTimeout)
}

func TestTheOperatorCanGrantTheHost(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	sh := newSite(t, mounting(dir, "profile: write, confinement: off, host: [uname]")).acme.newShell()
	equal(t, len(parse[interp.Result](sh.run("uname; echo a >file").is(200)).HostPrograms), 1)
	equal(t, string(must(os.ReadFile(dir+"/file"))), "a\n")
	sh.ask("GET /patch", "").fails(conflict, "write profile")
}

type sentEvent struct{ name, data string }

func eventsOf(stream string) (events []sentEvent) {
	for block := range strings.SplitSeq(stream, "\n\n") {
		if head, data, found := strings.Cut(block, "\ndata: "); found {
			events = append(events, sentEvent{strings.TrimPrefix(head, "event: "), data})
		}
	}
	return events
}

// streams is what a client makes of a run's events.
type streams struct {
	stdout, stderr string
	last           sentEvent
}

func streamed(t *testing.T, a answer) (s streams) {
	t.Helper()
	for _, s.last = range eventsOf(a.is(200).Body) {
		var c chunk
		if check(t, json.Unmarshal([]byte(s.last.data), &c)); c.Base64 != nil {
			c.Text = string(c.Base64)
		}
		if s.last.name == "stdout" {
			s.stdout += c.Text
		} else {
			s.stderr += c.Text
		}
	}
	return s
}

func TestEvents(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "quotas: {stored_bytes: 1MiB}").acme.newShell()
	const script = `yes é | head -n 100000; printf '\377\n\nevent: x' >&2; exit 3`
	got := streamed(t, sh.run(script, "Accept", eventStreamType))
	equal(t, got.stdout, strings.Repeat("é\n", 100000))
	equal(t, got.stderr, "\xff\n\nevent: x")
	if got.last.name != "result" || !strings.HasPrefix(got.last.data, `{"stdout":"","stderr":"","exit_code":3,"truncated":false`) {
		t.Errorf("the last event is %v", got.last)
	}
	if last := streamed(t, sh.run("echo; seq 300000 >big", "Accept", eventStreamType)).last; last.name != "error" || !strings.Contains(last.data, string(storageFull)) {
		t.Errorf("the last event is %v", last)
	}
}

func TestEventsAreCutBetweenCharacters(t *testing.T) {
	const text = "aé€😀"
	recorder := httptest.NewRecorder()
	c := (&Server{config: Config{Patience: DefaultPatience}}).newCall(recorder, httptest.NewRequest(http.MethodGet, "/", nil))
	out := &outputEvents{stream: newEventStream(&c.w, func() {}), name: "stdout"}
	for _, b := range []byte(text) {
		must(out.Write([]byte{b}))
	}
	out.stream.stop()
	equal(t, fmt.Sprint(eventsOf(recorder.Body.String())), `[{stdout {"text":"a"}} {stdout {"text":"é"}} {stdout {"text":"€"}} {stdout {"text":"😀"}}]`)
}

func TestEventsComeDuringTheRunAndHangingUpCancelsIt(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "policy: {limits: {time: 1h}}").acme.newShell()
	response := must(sh.Open(t.Context(), "POST", sh.path()+"/run", strings.NewReader(servertest.Script("echo first; sleep 1h; echo >after")), "Accept", eventStreamType))
	lines := bufio.NewScanner(response.Body)
	for lines.Scan() && !strings.HasPrefix(lines.Text(), "data:") {
	}
	equal(t, lines.Text(), `data: {"text":"first\n"}`)
	response.Body.Close()
	sh.prints("ls", "")
}

func TestHangingUpCancelsARun(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "policy: {limits: {time: 1h}}").acme.newShell()
	hangUp := sh.begin("POST /run", servertest.Script("x=1;"+gate+"; echo >after"))
	sh.awaitFile("began")
	hangUp()
	sh.prints("ls; echo $x", "began\n\n")
}

func TestAKeyRunsOnce(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	sh, key := s.acme.newShell(), []string{"Idempotency-Key", "k"}
	const script = `echo >>count; printf '\377'; ` + gate
	var tries sync.WaitGroup
	answers := make([]answer, 5)
	for i := range answers {
		tries.Go(func() { answers[i] = sh.run(script, key...).is(200) })
	}
	sh.awaitFile("began")
	sh.openGate()
	tries.Wait()
	replayed := ""
	for _, a := range append(answers, sh.run(script, key...)) {
		equal(t, a.Body, answers[0].Body)
		replayed += a.Header.Get("Idempotent-Replayed")
	}
	equal(t, replayed, strings.Repeat("true", len(answers)))
	equal(t, streamed(t, sh.run(script, append(key, "Accept", eventStreamType)...)).stdout, "\xff")

	sh.run("echo >>count", key...).fails(keyReused, "another request")
	sh.ask("POST /jobs", servertest.Script(script), key...).fails(keyReused, "another request")
	sh.prints("wc -l <count", "1\n")
	equal(t, parse[interp.Result](s.acme.newShell().run("exit 4", key...)).ExitCode, 4)
}

func TestAKeyKeepsWhatWasStreamed(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "").acme.newShell()
	const script = "echo $((++n)); echo e >&2"
	streamed(t, sh.run(script, "Idempotency-Key", "k", "Accept", eventStreamType))
	r := parse[interp.Result](sh.run(script, "Idempotency-Key", "k"))
	equal(t, fmt.Sprintf("%q %q %t", r.Stdout, r.Stderr, r.Truncated), `"1\n" "e\n" false`)
}

func TestARetryAfterAHangUpHasTheOnlyEffect(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "").acme.newShell()
	const script = "echo >>count;" + gate
	hangUp := sh.begin("POST /run", servertest.Script(script), "Idempotency-Key", "k")
	sh.awaitFile("began")
	hangUp()
	sh.prints("ls; echo >go", "")
	equal(t, parse[interp.Result](sh.run(script, "Idempotency-Key", "k")).ExitCode, 0)
	sh.prints("wc -l <count", "1\n")
}

func TestARunThatCannotBeTakenBackIsNotRepeated(t *testing.T) {
	t.Parallel()
	sh := newSite(t, mounting(t.TempDir(), "profile: write")).acme.newShell()
	const script = "echo >>count;" + gate
	hangUp := sh.begin("POST /run", servertest.Script(script), "Idempotency-Key", "k")
	sh.awaitFile("began")
	hangUp()
	equal(t, parse[interp.Result](sh.run(script, "Idempotency-Key", "k")).Stopped, interp.StopCancelled)
	sh.prints("wc -l <count", "1\n")
}

func TestAKeyOutlastsItsAnswer(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "policy: {limits: {output: 8MiB}}").acme.newShell()
	for _, request := range []string{"POST /run", "POST /jobs"} {
		sh.ask(request, servertest.Script(":"), "Idempotency-Key", request)
	}
	sh.run("printf %5000000s", "Idempotency-Key", "large").is(200)
	for _, request := range []string{"POST /run", "POST /jobs"} {
		sh.ask(request, servertest.Script(":"), "Idempotency-Key", request).fails(answerGone, "has run")
	}
}

// dawdling gives a client time to act on each thing that is sent.
type dawdling struct{ http.ResponseWriter }

func (w dawdling) Write(b []byte) (int, error) {
	defer time.Sleep(50 * time.Millisecond)
	return w.ResponseWriter.Write(b)
}

func (w dawdling) Flush() {
	w.ResponseWriter.(http.Flusher).Flush()
	time.Sleep(50 * time.Millisecond)
}

func TestARunHasLeftItsPlaceOnceItIsAnswered(t *testing.T) {
	t.Parallel()
	s := newSite(t, "quotas: {concurrent_runs: 1}")
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.ServeHTTP(dawdling{w}, r) }))
	defer web.Close()
	sh, slow := s.acme.newShell(), servertest.Client{URL: web.URL, Token: s.acme.Token}
	for _, c := range [][]string{
		{sh.path() + "/run", servertest.Script("printf %50000s")},
		{sh.path() + "/run", servertest.Script(":"), "Accept", eventStreamType},
		append([]string{"/mcp?shell=" + sh.id, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"bash","arguments":{"command":":"}}}`}, mcpHeaders...),
	} {
		response := must(slow.Open(t.Context(), "POST", c[0], strings.NewReader(c[1]), c[2:]...))
		for lines, line := bufio.NewReader(response.Body), ""; !strings.Contains(line, "exit_code"); {
			if line = must(lines.ReadString('\n')); strings.HasPrefix(line, "data:") {
				must(lines.ReadByte()) // the blank line that ends an event
			}
		}
		sh.run(":").is(200)
		response.Body.Close()
	}
}

func TestJobs(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "").acme.newShell()
	const body = `{"script": "echo $V $PWD; echo >/workspace/began; sleep 1h", "env": {"V": "v"}, "cwd": "/tmp", "timeout_ms": 600000}`
	started := sh.ask("POST /jobs", body, "Idempotency-Key", "k").is(201)
	equal(t, sh.ask("POST /jobs", body, "Idempotency-Key", "k").is(201).Body, started.Body)
	id := parse[jobJSON](started).ID
	sh.awaitFile("began")
	sh.prints("echo meanwhile", "meanwhile\n")
	equal(t, *parse[jobJSON](sh.ask("GET /jobs/"+id, "")).Output, "v /tmp\n")
	if job := parse[jobJSON](sh.ask("DELETE /jobs/"+id, "").is(200)); job.Status != "cancelled" || job.Stopped != interp.StopCancelled {
		t.Errorf("the job is %+v", job)
	}

	job := sh.awaitJob(parse[jobJSON](sh.ask("POST /jobs", servertest.Script(`printf '\377'; yes | head -n 50000; exit 2`))).ID)
	if job.Status != "failed" || *job.ExitCode != 2 || !job.Truncated {
		t.Errorf("the job is %+v", job)
	}
	equal(t, sh.ask("GET /artifacts/"+job.Artifact, "").is(200).Body, "\xff"+strings.Repeat("y\n", 50000))
	sh.ask("GET /artifacts/x", "").fails(artifactNotFound, "")
	equal(t, sh.awaitJob(parse[jobJSON](sh.ask("POST /jobs", `{"script": "sleep 1h", "timeout_ms": 1}`)).ID).Stopped, interp.StopTimeout)
	sh.ask("POST /jobs", `{"script": "ls", "env": {"a=b": ""}}`).fails(invalidRequest, "a=b")
	equal(t, len(parse[struct{ Jobs []jobJSON }](sh.ask("GET /jobs", "")).Jobs), 3)
}

// BenchmarkRun is the cost of a call apart from the network, beside the cost of its run alone.
func BenchmarkRun(b *testing.B) {
	s := newSite(b, "quotas: {requests_per_second: 100000000}")
	sh := s.acme.newShell()
	sh.prints("echo a >file", "")
	b.Run("call", func(b *testing.B) {
		r := httptest.NewRequest(http.MethodPost, sh.path()+"/run", nil)
		r.Header.Set("Authorization", "Bearer "+sh.Token)
		for body := servertest.Script("cat file"); b.Loop(); {
			w := httptest.NewRecorder()
			r.Body, r.ContentLength = io.NopCloser(strings.NewReader(body)), int64(len(body))
			if s.ServeHTTP(w, r); w.Code != 200 {
				b.Fatal(w.Body)
			}
		}
	})
	b.Run("run", func(b *testing.B) {
		hold := must(s.shells.Acquire(b.Context(), "acme", sh.id))
		defer hold.Release()
		for b.Loop() {
			must(hold.Shell.Run(b.Context(), interp.Request{Script: "cat file"}))
		}
	})
}
