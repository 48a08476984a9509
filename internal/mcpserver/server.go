// Package mcpserver offers a tool.Set over the Model Context Protocol. It is the only user of the
// protocol's SDK, so that a program which embeds the tools does not link it.
package mcpserver

import (
	"context"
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

// newServer returns a server of a set's tools, and of its artifacts as resources. It speaks the
// given versions of the protocol, or else all. Without a set it offers nothing.
func newServer(h handler, version string, protocols []string) *mcp.Server {
	server := mcp.NewServer(&mcp.Implementation{Name: "nacre", Version: version}, &mcp.ServerOptions{
		Capabilities:              &mcp.ServerCapabilities{Tools: &mcp.ToolCapabilities{}, Resources: &mcp.ResourceCapabilities{}},
		SupportedProtocolVersions: protocols,
	})
	if h.set == nil {
		return server
	}
	for _, t := range h.set.Tools() {
		server.AddTool(&mcp.Tool{
			Name: t.Name, Description: t.Description, InputSchema: t.InputSchema,
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint: t.Annotations.ReadOnly, DestructiveHint: &t.Annotations.Destructive, OpenWorldHint: &t.Annotations.OpenWorld,
			},
		}, h.call)
	}
	server.AddResourceTemplate(&mcp.ResourceTemplate{
		Name: "artifact", URITemplate: "artifact://{id}", MIMEType: "text/plain",
		Description: "The whole output of a command whose result was cut.",
	}, h.read)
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
	return serve(ctx, set, version, &mcp.IOTransport{Reader: io.NopCloser(in), Writer: unclosed{out}})
}

func serve(ctx context.Context, set Set, version string, transport mcp.Transport) error {
	life, end := context.WithCancel(ctx)
	defer end()
	err := newServer(handler{set, &longCalls{waiting: map[string]*longCall{}, life: life}}, version, nil).Run(ctx, transport)
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

type handler struct {
	set Set
	// long is nil where the next request may go to another server.
	long *longCalls
}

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
	if h.long != nil && asksByResult(request) {
		return h.long.serve(ctx, h.set, call, request.Params)
	}
	return toolResult(h.set.Call(context.WithValue(ctx, askerKey{}, askSession(request.Session)), call))
}

func toolResult(result tool.Result, err error) (*mcp.CallToolResult, error) {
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
