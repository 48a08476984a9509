package api

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/store"
)

// forwardedHeader marks a request from another node. Such a one is never passed on, so there are no
// loops: if this node cannot take it, the first looks for the shell again.
const forwardedHeader = "Nacre-Forwarded"

func newPeerTransport(config func() *tls.Config) *http.Transport {
	return &http.Transport{
		DialContext: (&net.Dialer{Timeout: 2 * time.Second}).DialContext,
		DialTLSContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			return (&tls.Dialer{NetDialer: &net.Dialer{Timeout: 5 * time.Second}, Config: config()}).DialContext(ctx, network, address)
		},
		MaxIdleConnsPerHost: 256, IdleConnTimeout: 30 * time.Second, ExpectContinueTimeout: time.Hour, DisableCompression: true,
	}
}

// dispatch serves a call here, or on the node that holds its shell. While that node does not answer
// it tries again, for long enough that a lease can run out.
func (c *call) dispatch(rt *route) error {
	var giveUp time.Time
	for pause := 10 * time.Millisecond; ; pause = min(2*pause, 500*time.Millisecond) {
		err := rt.serve(c)
		if err == nil {
			return nil
		}
		owner, elsewhere := errors.AsType[*fleet.ElsewhereError](err)
		if c.r.Header.Get(forwardedHeader) != "" && (elsewhere || !c.reached && errors.Is(err, fleet.ErrUnavailable) && !c.shells.Healthy()) {
			return problemf(misdirected, "this node does not hold the shell; ask again")
		} else if !elsewhere {
			return err
		}
		canRepeat, err := c.forward(rt, owner.URL)
		if giveUp.IsZero() {
			giveUp = time.Now().Add(10*time.Second + 2*max(c.config.Fleet.Store.Lease, store.DefaultLease))
		}
		switch {
		case err == nil:
			return nil
		case c.ctx.Err() != nil:
			return c.ctx.Err()
		case c.stream.err != nil && c.stream.err != io.EOF:
			return c.stream.err
		case !canRepeat:
			c.cause = err
			return problemf(unavailable, "the shell's node was lost during the call, which may have taken effect; with an Idempotency-Key a run is safe to repeat")
		case time.Now().After(giveUp):
			c.cause = err
			return problemf(unavailable, "the shell's node cannot be reached; try again, or ask the operator to check its --advertise")
		}
		select {
		case <-time.After(pause):
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
	}
}

var errMisdirected = errors.New("the node does not hold the shell")

// forward passes the call to another node. After an error, which comes before any answer has begun,
// it says whether the call can safely be made again.
func (c *call) forward(rt *route, node string) (canRepeat bool, err error) {
	target, err := url.Parse(node)
	if err != nil {
		return true, err
	}
	ctx, cancel := context.WithCancel(c.ctx)
	defer cancel()
	tenant, shell := c.tenant().Name, c.shell
	defer time.AfterFunc(watchInterval, func() { c.watchOwner(ctx, tenant, shell, node); cancel() }).Stop()

	r, lent := c.r.WithContext(ctx), &lentBody{body: &c.stream}
	defer lent.takeBack()
	if r.Body = lent; rt.body != streamedBody {
		r.Body, r.ContentLength, r.TransferEncoding = io.NopCloser(bytes.NewReader(c.body)), int64(len(c.body)), nil
	}
	proxy := httputil.ReverseProxy{
		Transport: c.peers, ErrorLog: slog.NewLogLogger(c.config.Log.Handler(), slog.LevelWarn),
		Rewrite: func(p *httputil.ProxyRequest) {
			p.SetURL(target)
			p.Out.Header.Set(forwardedHeader, "1")
			if p.Out.Header.Del("Expect"); rt.body == streamedBody && r.ContentLength != 0 {
				p.Out.Header.Set("Expect", "100-continue") // so that a refusal leaves the body unread
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode == http.StatusMisdirectedRequest {
				return errMisdirected
			}
			return nil
		},
		ErrorHandler: func(_ http.ResponseWriter, _ *http.Request, failure error) { err = failure },
	}
	c.forwardedTo = node
	if proxy.ServeHTTP(&c.w, r); err == nil {
		return false, nil
	}
	c.forwardedTo = ""
	failure, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	neverBegan := err == errMisdirected || untrusted || failure != nil && failure.Op == "dial"
	harmless := r.Method == http.MethodGet || rt.body == streamedBody || rt.takesKey && c.key() != ""
	return !lent.takeBack() && (neverBegan || harmless), err
}

const watchInterval = time.Second

// watchOwner returns when ctx ends, or a little after a shell has left its node. A node that is
// paused, or cut off, breaks no connection.
func (s *Server) watchOwner(ctx context.Context, tenant, shell, node string) {
	for held := true; held && ctx.Err() == nil; {
		hold, err := s.shells.Observe(ctx, tenant, shell)
		owner, elsewhere := errors.AsType[*fleet.ElsewhereError](err)
		if err == nil {
			hold.Release()
		}
		held = elsewhere && owner.URL == node || errors.Is(err, fleet.ErrUnavailable)
		select {
		case <-time.After(watchInterval): // also for an answer that is on its way
		case <-ctx.Done():
		}
	}
}

// lentBody lets a transport, which reads on a goroutine of its own, have a body until it is taken back.
type lentBody struct {
	mu      sync.Mutex
	body    io.Reader
	touched bool
}

func (l *lentBody) Read(b []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.body == nil {
		return 0, http.ErrBodyReadAfterClose
	}
	l.touched = true
	return l.body.Read(b)
}

func (l *lentBody) Close() error { return nil }

func (l *lentBody) takeBack() (touched bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.body = nil
	return l.touched
}
