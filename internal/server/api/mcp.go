package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"

	"github.com/nacre-sh/nacre/internal/mcpserver"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/version"
	"github.com/nacre-sh/nacre/interp/tool"
)

// At /mcp a session is a shell, and has its id. At /mcp?shell=ID the shell is given, and a session's
// id only tells apart the calls of its clients. So no node keeps a session, and none can lose one.

// mcpCallKey names a tool call, for its cancellation.
type mcpCallKey struct{ tenant, shell, session, id string }

// openMCP checks where the request comes from, and finds its shell. nacred serves no page, so any
// Origin is another site's. Browsers send one with every POST and DELETE, even after DNS rebinding.
func (c *call) openMCP() error {
	if _, fromBrowser := c.r.Header["Origin"]; fromBrowser {
		return problemf(permissionDenied, "/mcp does not answer web pages; call it without an Origin header")
	}
	if c.shell = c.query.Get("shell"); !c.query.Has("shell") {
		c.shell = c.r.Header.Get(mcpserver.SessionHeader)
	}
	return nil
}

var errNoSession = problemf(invalidRequest, "there is no %s header; begin with initialize, or name a shell with /mcp?shell=ID", mcpserver.SessionHeader)

func postMCP(c *call) error {
	if err := c.openMCP(); err != nil {
		return err
	}
	m, err := mcpserver.ParseMessage(c.r.Header, c.body)
	if err != nil {
		return problemf(invalidRequest, "%v", err)
	}
	given := c.query.Has("shell")
	answer := func(set mcpserver.Set) { m.Answer(&c.w, c.r, set, version.String(), !given) }
	switch {
	case !given && m.Sessionless:
		answer(nil)
		return nil
	case !given && m.Kind == mcpserver.Initialize:
		return c.beginSession(answer)
	case !given && c.shell == "":
		return errNoSession
	}
	set := &hostedTools{call: c}
	defer set.release()
	get := c.observe
	if m.Tool == bashTool {
		if set.admission, err = c.admitRun(); err != nil {
			return err
		}
		get = c.acquire
	}
	key := mcpCallKey{c.tenant().Name, c.shell, c.r.Header.Get(mcpserver.SessionHeader), m.ID}
	if m.Kind == mcpserver.ToolCall && key.session != "" {
		c.mcpCalls.Store(key, c)
		defer c.mcpCalls.CompareAndDelete(key, c)
	}
	if set.hold, err = get(); err != nil {
		return err
	}
	switch m.Kind {
	case mcpserver.Initialize:
		c.w.Header().Set(mcpserver.SessionHeader, rand.Text())
	case mcpserver.Cancellation:
		if running, found := c.mcpCalls.Load(key); found {
			running.(*call).cancel()
		}
	}
	answer(set)
	return nil
}

func (c *call) beginSession(answer func(mcpserver.Set)) error {
	info, err := c.shells.Create(c.ctx, c.tenant().Name)
	if err != nil {
		return err
	}
	c.shell = info.ID
	c.w.Header().Set(mcpserver.SessionHeader, info.ID)
	if answer(nil); c.w.status >= 400 {
		c.cause = c.shells.Delete(context.WithoutCancel(c.ctx), c.tenant().Name, info.ID)
	}
	return nil
}

// deleteMCP ends a session, and with it any shell that the session made.
func deleteMCP(c *call) error {
	switch err := c.openMCP(); {
	case err != nil:
		return err
	case c.query.Has("shell"):
		if _, err := c.shells.Get(c.ctx, c.tenant().Name, c.shell); err != nil {
			return err
		}
		return c.replyEmpty()
	case c.shell == "":
		return errNoSession
	}
	return deleteShell(c)
}

// hostedTools are a shell's tools for one message. They save the shell before they answer.
type hostedTools struct {
	call      *call
	admission *admission

	// mu keeps the hold and the admission until the SDK's goroutine has done with them.
	mu   sync.Mutex
	hold *fleet.Hold
}

func (h *hostedTools) release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.hold != nil {
		h.hold.Release()
		h.hold = nil
	}
	if h.admission != nil {
		h.admission.end()
	}
}

func (h *hostedTools) Tools() []tool.Tool { return h.hold.Tools.Tools() }

func (h *hostedTools) Artifact(uri string) ([]byte, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.hold == nil {
		return nil, context.Canceled
	}
	const copies = 4 // as read, as text, and twice as JSON
	if err := h.call.charge(copies * artifactMemory); err != nil {
		return nil, err
	}
	return h.hold.Tools.Artifact(uri)
}

// Call goes by the request's context, since in older versions of the protocol the SDK's outlives a hang-up.
func (h *hostedTools) Call(_ context.Context, call tool.Call) (result tool.Result, err error) {
	defer h.release() // the next run need not wait for a slow reader
	h.mu.Lock()
	defer h.mu.Unlock()
	switch c := h.call; {
	case h.hold == nil:
		return result, context.Canceled
	case call.Name != bashTool:
		result, err = h.hold.Tools.Call(c.ctx, call)
	case h.admission == nil:
		return result, errors.New("the call names its tool twice; give one name")
	default:
		result, _, err = c.callBash(c.ctx, h.hold, h.admission, call)
	}
	if err = cmp.Or(err, h.hold.Commit(h.call.ctx)); err != nil {
		p := classify(err)
		h.call.problem, h.call.cause = p, err
		return tool.Result{Text: "nacre: " + p.Message, JSON: encode(map[string]string{"error": p.Message}), IsError: true}, nil
	}
	return result, nil
}
