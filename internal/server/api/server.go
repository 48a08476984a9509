// Package api is nacred's HTTP interface, which openapi.yaml describes.
package api

import (
	"cmp"
	"context"
	"crypto/tls"
	_ "embed" // for openapi.yaml
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/server/admit"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/tenant"
)

// DefaultPatience is the default of Config.Patience.
const DefaultPatience = 20 * time.Second

// Config configures a Server.
type Config struct {
	Tenants *tenant.Registry
	Node    *admit.Node
	// Fleet is opened by the Server, which sets its functions.
	Fleet fleet.Config
	Log   *slog.Logger
	// Patience is how long a client may keep a request waiting to send or to take its bytes.
	Patience time.Duration
	// PeerTLS gives the settings of each new connection to another node that serves HTTPS.
	PeerTLS func() *tls.Config
}

// Server is one node's [http.Handler].
type Server struct {
	config  Config
	shells  *fleet.Fleet
	mux     *http.ServeMux
	peers   *http.Transport
	metrics *metrics
	// mcpCalls has the *call for each mcpCallKey that is under way.
	mcpCalls sync.Map

	stop     context.CancelFunc
	evicting sync.WaitGroup
}

// route is one operation of the API.
type route struct {
	pattern string
	serve   func(*call) error
	// query lists the parameters that it takes.
	query []string
	body  bodyKind
	// takesKey says that it honours an Idempotency-Key.
	takesKey bool
}

type bodyKind uint8

const (
	noBody bodyKind = iota
	jsonBody
	streamedBody // the route reads it, and answers briefly
)

const healthPattern = "GET /healthz"

var routes = []route{
	{pattern: "POST /v1/shells", serve: createShell, body: jsonBody},
	{pattern: "GET /v1/shells", serve: listShells, query: []string{"after", "limit"}},
	{pattern: "GET /v1/shells/{id}", serve: getShell},
	{pattern: "DELETE /v1/shells/{id}", serve: deleteShell},
	{pattern: "POST /v1/shells/{id}/fork", serve: forkShell, body: jsonBody},
	{pattern: "POST /v1/shells/{id}/run", serve: run, body: jsonBody, takesKey: true},
	{pattern: "GET /v1/shells/{id}/files/{path...}", serve: readFile},
	{pattern: "PUT /v1/shells/{id}/files/{path...}", serve: writeFile, body: streamedBody},
	{pattern: "GET /v1/shells/{id}/tar/{path...}", serve: exportTar},
	{pattern: "PUT /v1/shells/{id}/tar/{path...}", serve: importTar, body: streamedBody},
	{pattern: "GET /v1/shells/{id}/patch", serve: getPatch},
	{pattern: "POST /v1/shells/{id}/jobs", serve: startJob, body: jsonBody, takesKey: true},
	{pattern: "GET /v1/shells/{id}/jobs", serve: listJobs},
	{pattern: "GET /v1/shells/{id}/jobs/{job}", serve: getJob},
	{pattern: "DELETE /v1/shells/{id}/jobs/{job}", serve: cancelJob},
	{pattern: "GET /v1/shells/{id}/artifacts/{artifact}", serve: getArtifact},
	{pattern: "POST /mcp", serve: postMCP, body: jsonBody, query: []string{"shell"}},
	{pattern: "DELETE /mcp", serve: deleteMCP, query: []string{"shell"}},
	{pattern: "GET /openapi.yaml", serve: getDescription},
}

//go:embed openapi.yaml
var description string

func getDescription(c *call) error {
	return c.download("application/yaml", func(w io.Writer) error {
		_, err := io.WriteString(w, description)
		return err
	})
}

// refusing returns a stand-in for a route, which answers with a problem.
func refusing(p *problem) *route {
	return &route{pattern: noRoute.pattern, body: streamedBody, serve: func(*call) error { return p }}
}

var (
	noPath     = refusing(problemf(routeNotFound, "the route lacks a path in the sandbox; add one, as in …/files/workspace/NAME or …/tar/workspace"))
	dottedPath = refusing(problemf(invalidRequest, `the path has a "." or ".." in it; give it without`))
)

// noRoute answers whatever no route matches.
var noRoute = route{pattern: "other", body: streamedBody, serve: func(c *call) error {
	allowed := slices.DeleteFunc([]string{"GET", "POST", "PUT", "DELETE"}, func(method string) bool {
		_, pattern := c.mux.Handler(&http.Request{Method: method, URL: c.r.URL})
		return !strings.HasPrefix(pattern, method)
	})
	if len(allowed) == 0 {
		return problemf(routeNotFound, "there is no such route; they begin at /v1/shells, and /openapi.yaml lists them")
	}
	c.w.Header().Set("Allow", strings.Join(allowed, ", "))
	return problemf(methodNotAllowed, "this route does not take that method; use %s", strings.Join(allowed, " or "))
}}

// Open opens the fleet, and returns a Server that must be drained.
func Open(ctx context.Context, config Config) (_ *Server, err error) {
	config.Patience = cmp.Or(config.Patience, DefaultPatience)
	s := &Server{config: config, mux: http.NewServeMux(), peers: newPeerTransport(config.PeerTLS)}
	if s.shells, err = fleet.Open(ctx, s.fleetConfig()); err != nil {
		return nil, err
	}
	s.metrics = newMetrics(s.shells, config.Node)
	for _, rt := range routes {
		s.handle(rt.pattern, &rt)
	}
	s.handle("/", &noRoute)
	s.handle("/v1/shells/{id}/files", noPath) // which the mux would redirect, even without a token
	s.handle("/v1/shells/{id}/tar", noPath)
	s.mux.HandleFunc(healthPattern, s.health)

	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.stop = stop
	s.evicting.Go(func() { s.makeRoom(life) })
	return s, nil
}

func (s *Server) handle(pattern string, rt *route) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, rt) })
}

// ServeHTTP takes a doubled slash as one, since a client that joins …/files/ and a path makes one.
// It refuses dot segments: a file's name must not be able to lead to another route.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if strings.Contains(r.URL.Path, "//") || strings.Contains(r.URL.Path, "/.") {
		for strings.Contains(r.URL.Path, "//") {
			r.URL.Path = strings.ReplaceAll(r.URL.Path, "//", "/")
		}
		if p := r.URL.Path + "/"; strings.Contains(p, "/./") || strings.Contains(p, "/../") {
			s.serve(w, r, dottedPath)
			return
		}
	}
	s.mux.ServeHTTP(w, r)
}

// Operator returns the handler of /metrics and /healthz. It asks for no token.
func (s *Server) Operator() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", s.metrics.handler())
	mux.HandleFunc(healthPattern, s.health)
	return mux
}

func (s *Server) health(w http.ResponseWriter, r *http.Request) {
	c := s.newCall(w, r)
	defer c.finish()
	if s.shells.Healthy() {
		_ = c.reply(http.StatusOK, []byte(`{"status":"ok"}`+"\n")) // nothing follows
	} else {
		c.fail(problemf(unavailable, "this node is shutting down, or cannot reach NATS; use another"))
	}
}

// Drain gives the calls under way until ctx ends, and hands the shells to the other nodes. From its
// start, new calls are answered as unavailable.
func (s *Server) Drain(ctx context.Context) {
	s.stop()
	s.evicting.Wait()
	s.shells.Close(ctx)
	s.peers.CloseIdleConnections()
}
