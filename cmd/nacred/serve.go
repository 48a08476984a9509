package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/nacre-sh/nacre/internal/server/admit"
	"github.com/nacre-sh/nacre/internal/server/api"
	"github.com/nacre-sh/nacre/internal/server/journal"
	"github.com/nacre-sh/nacre/internal/server/tenant"
	"github.com/nacre-sh/nacre/internal/version"
	"github.com/nacre-sh/nacre/interp"
)

// node is a running server.
type node struct {
	flags       *serveFlags
	log         *slog.Logger
	tenants     *tenant.Registry
	certificate *certificate // nil without TLS
	trail       *trail
}

// serve runs a node until it is told to stop.
func serve(ctx context.Context, f *serveFlags, stderr io.Writer) error {
	signal.Ignore(syscall.SIGPIPE) // a log that has lost its reader is no reason to lose runs
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	running, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(running, stop) // a second signal ends the process at once

	lines := journal.NewWriter(stderr, func(error) {})
	defer lines.Flush()
	n := &node{flags: f, log: slog.New(slog.NewJSONHandler(lines, nil))}
	file, err := f.place.tenantsFile()
	if err != nil {
		return err
	}
	if _, err := os.Stat(file.Path); err != nil && f.place.tenants != "" {
		return fmt.Errorf("--tenants: %w; check the name, or make the file with 'nacred token'", err)
	}
	if n.tenants, err = tenant.Open(file); err != nil {
		return err
	}
	if n.tenants.Len() == 0 {
		n.log.Warn("there are no tenants yet; add one with 'nacred token'", "file", file.Path)
	}
	if n.certificate, err = loadCertificate(f.certFile, f.keyFile); err != nil {
		return err
	}
	if n.trail, err = openTrail(f.auditFile, lines, n.log); err != nil {
		return err
	}
	defer n.trail.close()
	return n.run(running, hangUps)
}

func (n *node) run(ctx context.Context, hangUps <-chan os.Signal) error {
	f := n.flags
	public, err := net.Listen("tcp", f.listen)
	if err != nil {
		return fmt.Errorf("--listen: %w; name a free address, such as 127.0.0.1:8081", err)
	}
	defer public.Close()
	where := []any{"address", public.Addr().String(), "url", f.url(public), "version", version.String()}
	var operator net.Listener
	if f.metrics != "" {
		if operator, err = net.Listen("tcp", f.metrics); err != nil {
			return fmt.Errorf("--metrics: %w; name a free address, such as 127.0.0.1:9090", err)
		}
		defer operator.Close()
		where = append(where, "metrics", operator.Addr().String())
	}
	handler, engine, err := n.open(ctx, public)
	if err != nil {
		return err
	}
	defer engine.Close()

	failed, server := make(chan error, 2), n.newServer(handler)
	go func() { failed <- n.certificate.serve(server, public) }()
	if operator != nil {
		metrics := n.newServer(handler.Operator())
		metrics.ReadTimeout, metrics.WriteTimeout = f.patience, f.patience
		defer metrics.Close()
		go func() { failed <- metrics.Serve(operator) }()
	}
	if n.certificate == nil && !public.Addr().(*net.TCPAddr).IP.IsLoopback() {
		n.log.Warn("tokens cross the network in the clear; give --tls-cert and --tls-key, or put a TLS proxy in front")
	}
	n.log.Info("listening", where...)
	for ctx.Err() == nil && err == nil {
		select {
		case <-hangUps:
			n.reload()
		case err = <-failed:
		case <-ctx.Done():
		}
	}
	n.drain(handler, server)
	return err
}

func (n *node) open(ctx context.Context, public net.Listener) (*api.Server, *interp.Engine, error) {
	f := n.flags
	config := api.Config{Tenants: n.tenants, Fleet: f.fleet, Log: n.log, Patience: f.patience, PeerTLS: n.certificate.forPeers}
	advertise, err := f.advertise(public)
	if err != nil {
		return nil, nil, err
	}
	if config.Node, err = admit.New(admit.Config{Memory: int64(f.memory)}); err != nil {
		return nil, nil, err
	}
	engine, err := interp.NewEngine(ctx, interp.EngineConfig{Audit: n.trail.Record})
	if err != nil {
		return nil, nil, err
	}
	config.Node.Prepare(engine)
	config.Fleet.Engine = engine
	config.Fleet.Store.Dir, config.Fleet.Store.Advertise, config.Fleet.Store.Logger = f.place.data, advertise, n.log
	handler, err := api.Open(ctx, config)
	if err != nil {
		engine.Close()
	}
	return handler, engine, err
}

func (n *node) newServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: n.flags.patience, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		HTTP2:    &http.HTTP2Config{WriteByteTimeout: n.flags.patience},
		ErrorLog: slog.NewLogLogger(n.log.Handler(), slog.LevelWarn),
	}
}

func (n *node) reload() {
	if err := n.certificate.reload(); err != nil {
		n.log.Error("kept the old certificate", "error", err)
	}
	if err := n.trail.reopen(); err != nil {
		n.log.Error("kept the old audit file", "error", err)
	}
	if err := n.tenants.Reload(); err != nil {
		n.log.Error("kept the old tenants", "error", err)
	} else {
		n.log.Info("reloaded", "tenants", n.tenants.Len())
	}
}

// drain goes on listening until the shells have gone, so that clients and other nodes get an answer
// that they can act on, and not a broken connection.
func (n *node) drain(handler *api.Server, server *http.Server) {
	const forLastAnswers = time.Second
	n.log.Info("draining")
	began := time.Now()
	ctx, cancel := context.WithTimeout(context.Background(), n.flags.drain)
	defer cancel()
	handler.Drain(ctx)
	ctx, cancel = context.WithTimeout(context.Background(), max(n.flags.drain-time.Since(began), forLastAnswers))
	defer cancel()
	if server.Shutdown(ctx) != nil {
		server.Close()
	}
	n.log.Info("stopped")
}
