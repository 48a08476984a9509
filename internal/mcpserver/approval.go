package mcpserver

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/nacre-sh/nacre/interp/tool"
)

// asker puts a question to the person at a client, and reports whether they accept.
type asker func(ctx context.Context, question string) bool

// askerKey finds the asker in the context of a call.
type askerKey struct{}

// Ask puts a question to the person at the client whose call ctx belongs to, and reports whether
// they accept. A client that cannot ask counts as a no.
func Ask(ctx context.Context, question string) bool {
	ask, ok := ctx.Value(askerKey{}).(asker)
	return ok && ask(ctx, question)
}

func yesOrNo(question string) *mcp.ElicitParams {
	return &mcp.ElicitParams{Mode: "form", Message: question, RequestedSchema: json.RawMessage(`{"type":"object","properties":{}}`)}
}

// askSession asks by a request to the client, which only the versions with sessions have.
func askSession(session *mcp.ServerSession) asker {
	return func(ctx context.Context, question string) bool {
		answer, err := session.Elicit(ctx, yesOrNo(question))
		return err == nil && answer.Action == "accept"
	}
}

// asksByResult reports whether the client takes a question as the result of its request, and sends
// the answer with a repeat of it.
func asksByResult(request *mcp.CallToolRequest) bool {
	can := request.ClientCapabilities()
	return request.ProtocolVersion() >= firstSessionless && can != nil && can.Elicitation != nil &&
		(can.Elicitation.Form != nil || can.Elicitation.URL == nil)
}

const (
	// patience is how long a call waits for its request to be repeated. A client need never do that.
	patience    = 5 * time.Minute
	approvalKey = "approval"
)

// longCalls are the calls of one client that outlast a request. A script cannot be run again up to
// its question, so it waits there, and the repeated request takes it up.
type longCalls struct {
	mu      sync.Mutex
	waiting map[string]*longCall // by a request state, which is random and serves once
	// life ends the calls when the client has gone.
	life context.Context
}

type longCall struct {
	call   tool.Call
	cancel context.CancelFunc
	// progress is that of the present request, if there is one and it wants any.
	progress  atomic.Pointer[func(string)]
	questions chan question
	open      question
	expiry    *time.Timer

	done   chan struct{} // closed once result and err are set
	result tool.Result
	err    error
}

type question struct {
	text   string
	answer chan bool // with room for it
}

// serve starts or takes up a call, and returns its result or its next question.
func (l *longCalls) serve(ctx context.Context, set Set, call tool.Call, params *mcp.CallToolParamsRaw) (*mcp.CallToolResult, error) {
	var c *longCall
	if params.RequestState == "" {
		c = l.start(set, call)
	} else if c = l.take(params.RequestState); c == nil || !sameCall(c.call, call) {
		if c != nil {
			c.cancel()
		}
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the requestState has expired, or is not this call's; send the call again without it"}
	} else if answer, ok := params.InputResponses[approvalKey].(*mcp.ElicitResult); ok {
		c.progress.Store(&call.Progress)
		c.open.answer <- answer.Action == "accept"
	} else {
		return l.park(c), nil
	}
	defer c.progress.Store(nil)
	select {
	case c.open = <-c.questions:
		return l.park(c), nil
	case <-ctx.Done():
		c.cancel()
		<-c.done
	case <-c.done:
	}
	return toolResult(c.result, c.err)
}

func (l *longCalls) start(set Set, call tool.Call) *longCall {
	c := &longCall{call: call, questions: make(chan question), done: make(chan struct{})}
	ctx, cancel := context.WithCancel(context.WithValue(l.life, askerKey{}, asker(c.ask)))
	c.cancel = cancel
	c.progress.Store(&c.call.Progress)
	if call.Progress != nil {
		call.Progress = c.report
	}
	go func() {
		defer close(c.done)
		defer cancel()
		c.result, c.err = set.Call(ctx, call)
	}()
	return c
}

func (c *longCall) report(text string) {
	if report := c.progress.Load(); report != nil && *report != nil {
		(*report)(text)
	}
}

// ask refuses a background job once its call has ended, since no result is left to carry a question.
func (c *longCall) ask(ctx context.Context, text string) bool {
	q := question{text, make(chan bool, 1)}
	for questions := c.questions; ; {
		select {
		case questions <- q:
			questions = nil
		case accepted := <-q.answer:
			return accepted
		case <-ctx.Done():
			return false
		case <-c.done:
			return false
		}
	}
}

// park keeps a call for the repeat of its request, and returns its open question as a result.
func (l *longCalls) park(c *longCall) *mcp.CallToolResult {
	state := rand.Text()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.waiting[state] = c
	c.expiry = time.AfterFunc(patience, func() {
		if l.take(state) != nil {
			c.cancel()
		}
	})
	return &mcp.CallToolResult{RequestState: state, InputRequests: mcp.InputRequestMap{approvalKey: yesOrNo(c.open.text)}}
}

func (l *longCalls) take(state string) *longCall {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.waiting[state]
	if delete(l.waiting, state); c != nil {
		c.expiry.Stop()
	}
	return c
}

// sameCall disregards how the client has laid out the arguments.
func sameCall(a, b tool.Call) bool {
	var inputA, inputB any
	_, _ = json.Unmarshal(a.Input, &inputA), json.Unmarshal(b.Input, &inputB) // no arguments stay nil
	return a.Name == b.Name && reflect.DeepEqual(inputA, inputB)
}
