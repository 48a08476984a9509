package api

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/server/admit"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/tenant"
	"github.com/nacre-sh/nacre/internal/size"
)

const (
	jsonType = "application/json"
	// maxJSON bounds a body that is read into memory.
	maxJSON = 16 << 20
)

// call is one request and its answer.
type call struct {
	*Server
	w      pacedWriter
	r      *http.Request
	stream pacedBody
	// body is the whole of one that is JSON.
	body  []byte
	query url.Values

	// ctx ends when the client hangs up or its token is revoked.
	ctx    context.Context
	cancel context.CancelFunc
	grant  *tenant.Grant
	share  *admit.Tenant
	// shell is the id of the one that it is about, and reached says that it has got hold of that.
	shell   string
	reached bool
	// releases give back the memory that it has been charged for.
	releases []func()

	// These are for the log.
	problem     *problem
	cause       error
	forwardedTo string
}

func (s *Server) newCall(w http.ResponseWriter, r *http.Request) *call {
	conn, p := http.NewResponseController(w), patience{s.config.Patience, s.config.Patience}
	c := &call{Server: s, r: r, shell: r.PathValue("id")}
	c.w, c.stream = pacedWriter{ResponseWriter: w, conn: conn, patience: p}, pacedBody{ReadCloser: r.Body, conn: conn, patience: p}
	if r.ContentLength == 0 {
		c.stream.err = io.EOF
	}
	return c
}

// finish bounds what package http does once the handler has returned: it sends what is buffered, and
// reads what is left of the body.
func (c *call) finish() {
	if c.stream.err == nil {
		_ = c.w.conn.SetReadDeadline(time.Now().Add(time.Second)) // only a closed connection refuses
	}
	c.w.begin()
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, rt *route) {
	c, began := s.newCall(w, r), time.Now()
	c.ctx, c.cancel = context.WithCancel(r.Context())
	defer func() {
		c.cancel()
		for _, release := range c.releases {
			release()
		}
		c.finish()
		c.record(rt, time.Since(began))
	}()
	err := c.authenticate()
	if err == nil {
		defer context.AfterFunc(c.grant.Valid, c.cancel)()
		err = c.admit(rt)
	}
	if err == nil {
		err = c.dispatch(rt)
	}
	if err != nil {
		c.fail(err)
	}
}

func (c *call) authenticate() error {
	scheme, token, _ := strings.Cut(c.r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return problemf(unauthorized, `there is no token; send "Authorization: Bearer TOKEN", with one from "nacred token"`)
	}
	if c.grant = c.config.Tenants.Authenticate(strings.TrimSpace(token)); c.grant == nil {
		return errBadToken
	}
	return nil
}

var errBadToken = problemf(unauthorized, "the token is unknown or has been revoked; ask the operator for another")

func (c *call) tenant() *tenant.Tenant { return c.grant.Tenant }

// admit counts the request, and reads what the route takes of it.
func (c *call) admit(rt *route) (err error) {
	t := c.tenant()
	c.share = c.config.Node.Tenant(t.Name)
	c.share.SetLimits(admit.Limits{RequestsPerSecond: float64(t.Quotas.RequestsPerSecond), Runs: t.Quotas.ConcurrentRuns})
	if err := c.share.Request(); err != nil {
		return err
	}
	if c.r.URL.RawQuery != "" && rt.pattern != noRoute.pattern {
		if c.query, err = url.ParseQuery(c.r.URL.RawQuery); err != nil {
			return problemf(invalidRequest, "the query cannot be read; percent-encode its values")
		}
		for name, values := range c.query {
			if !slices.Contains(rt.query, name) || len(values) > 1 {
				return problemf(invalidRequest, "unknown or repeated parameter %.100q; this route takes %q", name, rt.query)
			}
		}
	}
	switch {
	case c.r.ContentLength == 0 || rt.body == streamedBody:
		return nil
	case rt.body == noBody:
		if n, err := c.stream.Read(make([]byte, 1)); n > 0 || err != io.EOF {
			return problemf(invalidRequest, "this route takes no body; leave it out")
		}
		return nil
	}
	return c.readBody()
}

// readBody charges for each piece before it reads it, so that a length alone reserves nothing.
func (c *call) readBody() error {
	const copies = 3 // as it came, split into fields, and decoded
	if c.r.ContentLength > maxJSON {
		return errLongBody
	}
	var body bytes.Buffer
	for piece := int64(64 << 10); c.stream.err == nil; piece = int64(body.Len()) {
		if piece = min(piece, maxJSON+1-int64(body.Len())); c.r.ContentLength > 0 {
			piece = min(piece, c.r.ContentLength+1-int64(body.Len()))
		}
		if err := c.charge(copies * piece); err != nil {
			return err
		}
		body.Grow(int(piece) + bytes.MinRead)
		if _, err := body.ReadFrom(io.LimitReader(&c.stream, piece)); err != nil {
			return err
		} else if body.Len() > maxJSON {
			return errLongBody
		}
	}
	if c.body = body.Bytes(); c.stream.err != io.EOF {
		return c.stream.err
	}
	return nil
}

var errLongBody = problemf(tooLarge, "the body is over %s; send large data as a file", size.Format(maxJSON))

// charge takes memory from the tenant's share until the call ends.
func (c *call) charge(bytes int64) error {
	release, err := c.share.Hold(c.ctx, bytes)
	if err == nil {
		c.releases = append(c.releases, release)
	}
	return err
}

// acquire waits for the shell's turn.
func (c *call) acquire() (*fleet.Hold, error) {
	hold, err := c.shells.Acquire(c.ctx, c.tenant().Name, c.shell)
	c.reached = err == nil
	return hold, err
}

// observe gets the shell at once, even during a run.
func (c *call) observe() (*fleet.Hold, error) {
	hold, err := c.shells.Observe(c.ctx, c.tenant().Name, c.shell)
	c.reached = err == nil
	return hold, err
}

func (c *call) reply(status int, line []byte) error {
	h := c.w.Header()
	h["Content-Type"], h["Content-Length"] = []string{jsonType}, []string{strconv.Itoa(len(line))}
	c.w.WriteHeader(status)
	c.w.writeLast(line)
	return nil
}

func (c *call) replyEmpty() error {
	c.w.WriteHeader(http.StatusNoContent)
	return nil
}

// explain returns what the client is to be told of an error, and keeps that for the log.
func (c *call) explain(err error) *problem {
	switch c.problem = classify(err); {
	case c.problem.Code == hungUp && c.grant.Valid.Err() != nil:
		c.problem = errBadToken
	case c.problem.Code == internalError && c.w.err != nil:
		c.problem = problemf(hungUp, "the client has gone, or has stopped reading")
	case c.problem.Code == internalError || c.problem.Code == unavailable:
		c.cause = cmp.Or(c.cause, err)
	}
	return c.problem
}

// fail answers with an error. If the answer has begun, it breaks the connection, so that a part
// cannot pass for the whole.
func (c *call) fail(err error) {
	p := c.explain(err)
	if c.w.status != 0 {
		panic(http.ErrAbortHandler)
	}
	if p.retryAfter > 0 {
		c.w.Header().Set("Retry-After", strconv.Itoa(int(p.retryAfter/time.Second)))
	}
	if p.Code == unauthorized {
		c.w.Header().Set("WWW-Authenticate", `Bearer realm="nacred"`)
	}
	_ = c.reply(statuses[p.Code], p.json()) // nothing follows
}

func (c *call) record(rt *route, took time.Duration) {
	const maxPath = 1 << 10
	path, level, name := c.r.URL.EscapedPath(), slog.LevelInfo, ""
	line := make([]slog.Attr, 0, 12)
	line = append(line, slog.String("method", c.r.Method), slog.String("path", path[:min(len(path), maxPath)]),
		slog.Int("status", c.w.status), slog.Int64("bytes", c.w.bytes),
		slog.Float64("duration_ms", milliseconds(took)), slog.String("remote", c.r.RemoteAddr))
	if c.grant != nil {
		name = c.tenant().Name
		line = append(line, slog.String("tenant", name), slog.String("token_id", c.grant.ID))
	}
	if c.shell != "" && c.r.PathValue("id") == "" {
		line = append(line, slog.String("shell", c.shell[:min(len(c.shell), maxPath)]))
	}
	if c.forwardedTo != "" {
		line = append(line, slog.String("forwarded_to", c.forwardedTo))
	}
	if c.problem != nil {
		if line = append(line, slog.String("code", string(c.problem.Code))); c.problem.Code == internalError {
			level = slog.LevelError
		}
	}
	if err := cmp.Or(c.cause, c.w.err); err != nil {
		line = append(line, slog.String("error", err.Error()))
	}
	record := slog.NewRecord(time.Now(), level, "request", 0) // a Logger would also walk the stack
	record.AddAttrs(line...)
	_ = c.config.Log.Handler().Handle(c.ctx, record) // its writer reports its own errors
	c.metrics.observe(rt.pattern, name, c.w.status, c.problem, took)
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
