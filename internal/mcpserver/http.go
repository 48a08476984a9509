package mcpserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// SessionHeader carries a session's id, in the versions of the protocol that have sessions.
const SessionHeader = "Mcp-Session-Id"

// firstSessionless is the version of the protocol that dropped sessions. Versions sort as text.
const firstSessionless = "2026-07-28"

// Message is one that came by streamable HTTP. Each is answered on its own, with nothing kept in
// between, so the caller decides what a session is and any process can take the next message.
type Message struct {
	Kind Kind
	// ID names a call, or for a Cancellation the call to stop.
	ID string
	// Tool is the one that a ToolCall names.
	Tool string
	// Sessionless says that the client speaks a version of the protocol without sessions.
	Sessionless bool

	body []byte
}

// Kind is what the caller has to do for a Message.
type Kind uint8

// The kinds of message.
const (
	Other        Kind = iota
	Initialize        // it begins a session
	ToolCall          // it may run a command
	Cancellation      // it asks to stop an earlier call of its session
)

// ParseMessage reads the body of a POST.
func ParseMessage(header http.Header, body []byte) (Message, error) {
	decoded, err := jsonrpc.DecodeMessage(body)
	if err != nil {
		return Message{}, errors.New("the body is not a JSON-RPC message; send one object, and no batch")
	}
	m := Message{body: body, Sessionless: header.Get("Mcp-Protocol-Version") >= firstSessionless}
	request, ok := decoded.(*jsonrpc.Request)
	if !ok {
		return m, nil
	}
	id := request.ID.Raw()
	switch request.Method {
	case "initialize":
		m.Kind = Initialize
	case "tools/call":
		var params mcp.CallToolParamsRaw
		_ = json.Unmarshal(request.Params, &params) // then it names no tool
		m.Kind, m.Tool = ToolCall, params.Name
	case "notifications/cancelled":
		var params mcp.CancelledParams
		_ = json.Unmarshal(request.Params, &params) // then it names no call
		m.Kind, id = Cancellation, params.RequestID
	}
	text, _ := json.Marshal(id) // it came from JSON
	m.ID = string(text)
	return m, nil
}

// Answer replies to the message. If the set is known only by its session, needsSession turns a
// sessionless client away with the versions that have sessions, and it then starts again with one.
//
// The caller must have checked where the request comes from.
func (m Message) Answer(w http.ResponseWriter, r *http.Request, set Set, version string, needsSession bool) {
	protocols := slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(v string) bool { return needsSession && v >= firstSessionless })
	server := newServer(handler{set: set}, version, protocols)
	r = r.WithContext(r.Context())
	r.Body = io.NopCloser(bytes.NewReader(m.body))
	mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless: true, JSONResponse: m.Kind != ToolCall, DisableLocalhostProtection: true, MaxRequestBodyBytes: -1,
	}).ServeHTTP(w, r)
}
