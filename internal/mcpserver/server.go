// Package mcpserver offers a tool.Set over the Model Context Protocol. It is the only user of the
// protocol's SDK, so that a program which embeds the tools does not link it.
package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/nacre-sh/nacre/interp/tool"
)

// Set is a [tool.Set], or what stands in front of one.
type Set interface {
	Tools() []tool.Tool
	Call(context.Context, tool.Call) (tool.Result, error)
	Artifact(uri string) ([]byte, error)
}

// New returns a server of the set's tools, and of its artifacts as resources. A set is one
// conversation, so each client needs a set and a server of its own.
func New(set Set, version string) *mcp.Server { return newServer(set, version, nil) }

// newServer speaks the given versions of the protocol, or else all. Without a set it offers nothing.
func newServer(set Set, version string, protocols []string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "nacre", Version: version}, &mcp.ServerOptions{
		Capabilities:              &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
		SupportedProtocolVersions: protocols,
	})
	if set == nil {
		return server
	}
	for _, t := range set.Tools() {
		server.AddTool(&mcp.Tool{
			Name: t.Name, Description: t.Description, InputSchema: t.InputSchema,
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint: t.Annotations.ReadOnly, DestructiveHint: &t.Annotations.Destructive, OpenWorldHint: &t.Annotations.OpenWorld,
			},
		}, handler{set}.call)
	}
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "artifact", URITemplate: "artifact://{id}", MIMEType: "text/plain",
		Description: "The whole output of a command whose result was cut.",
	}, handler{set}.read)
	return server
}

// ClosableSet is a [Set] whose Close ends its calls.
type ClosableSet interface {
	Set
	Close()
}

// Serve answers one client on a pair of streams, until the client goes or ctx ends. It then closes
// the set, which ends whatever the client started.
func Serve(ctx context.Context, set ClosableSet, version string, in io.Reader, out io.Writer) error {
	defer set.Close()
	defer context.AfterFunc(ctx, set.Close)() // the server waits for the calls before it stops
	err := New(set, version).Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

type handler struct{ set Set }

func (h handler) call(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	call := tool.Call{Name: request.Params.Name, Input: request.Params.Arguments, Turn: turnOf(request.Params.Meta)}
	if token := request.Params.GetProgressToken(); token != nil {
		p := startProgress(func(count int, message string) {
			// If the client has gone, ctx ends the call.
			_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(count), Message: message})
		})
		defer p.stop()
		call.Progress = p.add
	}
	result, err := h.set.Call(context.WithValue(ctx, sessionKey{}, request.Session), call)
	if err != nil {
		return nil, err
	}
	return &mcp.CallToolResult{
		Content: []mcp.Content{&mcp.TextContent{Text: result.Text}}, StructuredContent: result.JSON, IsError: result.IsError,
	}, nil
}

// turnOf returns the turn that a request's _meta names, as a string or a number.
func turnOf(meta mcp.Meta) string {
	for _, key := range []string{"turnId", "turn_id", "turn"} {
		switch id := meta[key].(type) {
		case string:
			return id
		case float64:
			return strconv.FormatFloat(id, 'f', -1, 64)
		}
	}
	return ""
}

func (h handler) read(_ context.Context, request *mcp.ReadResourceRequest) (*mcp.ReadResourceResult, error) {
	uri := request.Params.URI
	data, err := h.set.Artifact(uri)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
	}
	contents := &mcp.ResourceContents{URI: uri, MIMEType: "application/octet-stream", Blob: data}
	if utf8.Valid(data) {
		contents = &mcp.ResourceContents{URI: uri, MIMEType: "text/plain", Text: string(data)}
	}
	return &mcp.ReadResourceResult{Contents: []*mcp.ResourceContents{contents}}, nil
}

// sessionKey finds the client in the context of a call.
type sessionKey struct{}

// Ask puts a question to the person at the client whose call ctx belongs to, and reports whether
// they accept. A client that cannot ask counts as a no.
func Ask(ctx context.Context, question string) bool {
	session, ok := ctx.Value(sessionKey{}).(*mcp.ServerSession)
	if !ok {
		return false
	}
	answer, err := session.Elicit(ctx, &mcp.ElicitParams{Message: question, RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)})
	return err == nil && answer.Action == "accept"
}
