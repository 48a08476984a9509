package api

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/nacre-sh/nacre/internal/server/store/natstest"
)

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

func (u user) connect(query string) (*mcp.ClientSession, error) {
	transport := &mcp.StreamableClientTransport{Endpoint: u.URL + "/mcp" + query, HTTPClient: &http.Client{Transport: bearer(u.Token)}}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(u.site.t.Context(), transport, nil)
	if err == nil {
		u.site.t.Cleanup(func() { session.Close() })
	}
	return session, err
}

func bash(command string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "bash", Arguments: map[string]string{"command": command}}
}

func textOf(t *testing.T, session *mcp.ClientSession, call *mcp.CallToolParams) string {
	t.Helper()
	result, err := session.CallTool(t.Context(), call)
	check(t, err)
	return result.Content[0].(*mcp.TextContent).Text
}

func TestAnMCPSessionHasAShellOfItsOwn(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	a, b := must(s.acme.connect("")), must(s.acme.connect(""))
	equal(t, must(a.ListTools(t.Context(), nil)).Tools[0].Name, "bash")
	textOf(t, a, bash("x=1; echo a >file"))
	equal(t, textOf(t, a, bash("echo $x; ls")), "1\nfile\n[exit code 0]")
	equal(t, textOf(t, b, bash("echo x$x; ls")), "x\n[exit code 0]")

	if text := textOf(t, a, bash("yes | head -n 50000")); !strings.Contains(text, "artifact://0") {
		t.Fatal(text)
	}
	equal(t, must(a.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "artifact://0"})).Contents[0].Text, strings.Repeat("y\n", 50000))
	if _, err := b.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "artifact://0"}); err == nil {
		t.Error("one session read another's artifact")
	}

	sh := shell{s.acme, a.ID()}
	sh.prints("cat file", "a\n")
	equal(t, s.shells.Usage("acme").Shells, 2)
	check(t, a.Close())
	sh.ask("GET ", "").fails(shellNotFound, "")
}

func TestMCPCanUseAGivenShellThroughAnyNode(t *testing.T) {
	t.Parallel()
	s := newSiteOn(t, natstest.Start(t), "policy: {limits: {time: 1h}}")
	sh, front := s.acme.newShell(), s.peer()
	sh.prints("x=1", "")
	session := must(front.acme.connect("?shell=" + sh.id))
	textOf(t, session, &mcp.CallToolParams{Name: "bash", Arguments: map[string]any{"command": "echo job $x", "background": true}})
	if text := textOf(t, session, &mcp.CallToolParams{Name: "job", Arguments: map[string][]string{"poll": {"bg_1"}}}); !strings.Contains(text, "job 1") {
		t.Error(text)
	}
	equal(t, *sh.awaitJob("bg_1").Output, "job 1\n")

	ctx, cancel := context.WithCancel(t.Context())
	var calling sync.WaitGroup
	calling.Go(func() { _, _ = session.CallTool(ctx, bash(gate)) })
	sh.awaitFile("began")
	cancel()
	calling.Wait()
	check(t, session.Close())
	sh.prints("echo $x", "1\n")
	if _, err := front.other.connect("?shell=" + sh.id); err == nil {
		t.Error("another tenant connected")
	}
}

func TestMCPByHand(t *testing.T) {
	t.Parallel()
	s := newSite(t, "quotas: {stored_bytes: 64KiB}, policy: {limits: {time: 1h}}")
	id := s.acme.do("POST /mcp", initialize, mcpHeaders...).is(200).Header.Get("Mcp-Session-Id")
	send := func(message string) answer {
		return s.acme.do("POST /mcp", `{"jsonrpc":"2.0",`+message+`}`, append([]string{"Mcp-Session-Id", id}, mcpHeaders...)...)
	}
	call := func(command string) string {
		return send(`"id":7,"method":"tools/call","params":{"name":"bash","arguments":{"command":"` + command + `"}}`).is(200).Body
	}
	if got := call("seq 50000 >big"); !strings.Contains(got, `"isError":true`) || !strings.Contains(got, "nothing was kept") {
		t.Error(got)
	}
	sh := shell{s.acme, id}
	var calling sync.WaitGroup
	calling.Go(func() { equal(t, strings.Contains(call(gate), "cancelled"), true) })
	sh.awaitFile("began")
	send(`"method":"notifications/cancelled","params":{"requestId":7}`).is(202)
	calling.Wait()

	s.acme.do("POST /mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, mcpHeaders...).fails(invalidRequest, "initialize")
	s.acme.do("DELETE /mcp", "").fails(invalidRequest, "Mcp-Session-Id")
	for _, request := range []string{"POST /mcp", "DELETE /mcp"} {
		s.acme.do(request, "", "Origin", "https://example.com", "Mcp-Session-Id", id).fails(permissionDenied, "Origin")
	}
	equal(t, must(s.acme.Do(t.Context(), "POST", "/mcp", initialize)).Status/100, 4)
	equal(t, s.shells.Usage("acme").Shells, 1) // the session that failed to begin has left no shell
}
