package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/nacre-sh/nacre/interp/tool"
)

// asking is a set whose one tool asks twice.
type asking struct {
	Set
	started, cancelled atomic.Int32
}

func (*asking) Tools() []tool.Tool {
	return []tool.Tool{{Name: "ask", InputSchema: json.RawMessage(`{"type":"object"}`)}}
}

func (s *asking) Call(ctx context.Context, _ tool.Call) (tool.Result, error) {
	s.started.Add(1)
	text := fmt.Sprint(Ask(ctx, "accept"), Ask(ctx, "decline"))
	if ctx.Err() != nil {
		s.cancelled.Add(1)
	}
	return tool.Result{Text: text, JSON: json.RawMessage("{}")}, nil
}

// answerAsTold takes the text of a question for the answer to it.
func answerAsTold(_ context.Context, request *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
	return &mcp.ElicitResult{Action: request.Params.Message}, nil
}

func connect(t *testing.T, set Set, protocol string, options *mcp.ClientOptions) *mcp.ClientSession {
	near, far := mcp.NewInMemoryTransports()
	go func() { _ = serve(t.Context(), set, "1", far) }()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), near, &mcp.ClientSessionOptions{ProtocolVersion: protocol})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

func TestApprovalInEachVersionOfTheProtocol(t *testing.T) {
	for _, protocol := range []string{"2025-06-18", firstSessionless} {
		for want, options := range map[string]*mcp.ClientOptions{"true false": {ElicitationHandler: answerAsTold}, "false false": nil} {
			set := new(asking)
			result, err := connect(t, set, protocol, options).CallTool(t.Context(), &mcp.CallToolParams{Name: "ask"})
			if err != nil || result.Content[0].(*mcp.TextContent).Text != want || set.started.Load() != 1 {
				t.Errorf("%s: got %+v, %v after %d starts; want %q", protocol, result, err, set.started.Load(), want)
			}
		}
	}
}

func TestAnAnswerCountsOnlyForItsOwnQuestion(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := new(asking)
		session := connect(t, set, firstSessionless, &mcp.ClientOptions{ElicitationHandler: answerAsTold, MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: true}})
		yes := mcp.InputResponseMap{approvalKey: &mcp.ElicitResult{Action: "accept"}}
		send := func(state string, n int, answers mcp.InputResponseMap, want string) string {
			t.Helper()
			result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "ask", Arguments: map[string]int{"n": n}, RequestState: state, InputResponses: answers})
			if err != nil {
				if !strings.Contains(err.Error(), want) {
					t.Fatalf("got %v, want %q", err, want)
				}
				return ""
			}
			if asked, ok := result.InputRequests[approvalKey].(*mcp.ElicitParams); !ok || asked.Message != want {
				t.Fatalf("got %+v, want %q", result, want)
			}
			return result.RequestState
		}
		first := send("", 1, yes, "accept")    // an answer in advance is none
		again := send(first, 1, nil, "accept") // and without one the question is put again
		send(first, 1, yes, "expired")
		send(send(again, 1, yes, "decline"), 2, yes, "not this call's")

		abandoned := send("", 1, nil, "accept")
		time.Sleep(patience + time.Second)
		send(abandoned, 1, yes, "expired")
		send("", 1, nil, "accept")
		session.Close()
		if synctest.Wait(); set.started.Load() != 3 || set.cancelled.Load() != 3 {
			t.Errorf("%d calls started, and %d were cancelled", set.started.Load(), set.cancelled.Load())
		}
	})
}
