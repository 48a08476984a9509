package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	shellPrefix = "nacre.shell."
	nodePrefix  = "nacre.node."
)

// Neither stream allows direct gets, which any replica may answer, however far behind it is.
var (
	shellStream = jetstream.StreamConfig{
		Name: "NACRE_SHELLS", Subjects: []string{shellPrefix + ">"}, Storage: jetstream.FileStorage, Discard: jetstream.DiscardNew,
	}
	nodeStream = jetstream.StreamConfig{
		Name: "NACRE_NODES", Subjects: []string{nodePrefix + ">"}, Storage: jetstream.FileStorage,
		MaxMsgsPerSubject: 1, MaxAge: 2 * maxLease,
	}
)

func (s *Store) connect() (err error) {
	logger := s.config.Logger
	options := []nats.Option{
		nats.Name("nacred"), nats.MaxReconnects(-1), nats.ReconnectWait(250 * time.Millisecond),
		nats.ReconnectBufSize(-1), nats.PingInterval(2 * time.Second), nats.MaxPingsOutstanding(3),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { logger.Warn("lost the connection to NATS", "error", err) }),
		nats.ReconnectHandler(func(c *nats.Conn) { logger.Info("connected to NATS again", "server", c.ConnectedUrlRedacted()) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			logger.Warn("NATS reported an error", "error", err)
		}),
	}
	if s.config.Credentials != "" {
		options = append(options, nats.UserCredentials(s.config.Credentials))
	}
	if s.config.CA != "" {
		options = append(options, nats.RootCAs(s.config.CA))
	}
	if s.embedded() {
		if s.config.Credentials != "" || s.config.CA != "" || s.config.Replicas > 1 {
			return errors.New("credentials, a CA and replicas are for an external NATS: give its URL, or leave them out")
		}
		embedded, err := startServer(filepath.Join(s.config.Dir, "nats"), logger)
		if err != nil {
			return err
		}
		s.server = embedded
		s.closers = append(s.closers, func() { embedded.Shutdown(); embedded.WaitForShutdown() })
		options = append(options, nats.InProcessServer(embedded), nats.Timeout(patience), nats.PingInterval(time.Hour))
	}
	if s.conn, err = nats.Connect(s.config.URL, options...); err != nil {
		return fmt.Errorf("cannot connect to NATS: %w; check its URL and credentials", err)
	}
	s.closers = append(s.closers, s.conn.Close)
	if !s.embedded() {
		logger.Info("connected to NATS, whose servers must have sync_interval: always for writes to outlast a loss of power",
			"server", s.conn.ConnectedUrlRedacted())
	}
	s.js, err = jetstream.New(s.conn)
	return err
}

// startServer starts a NATS server that opens no port and syncs each write before it answers.
func startServer(dir string, logger *slog.Logger) (*server.Server, error) {
	embedded, err := server.NewServer(&server.Options{
		ServerName: "nacred", DontListen: true, NoSigs: true,
		JetStream: true, StoreDir: dir, SyncAlways: true,
		JetStreamMaxStore: 1 << 60, // the disk is the bound, and not a share of what was free at the start
	})
	if err != nil {
		return nil, err
	}
	log := &serverLog{logger: logger.With("source", "nats")}
	embedded.SetLoggerV2(log, false, false, false)
	embedded.Start()
	if fatal := log.fatal.Load(); fatal != nil || !embedded.ReadyForConnections(patience) {
		embedded.Shutdown()
		if fatal == nil {
			fatal = new("it took too long")
		}
		return nil, fmt.Errorf("cannot start the embedded NATS server in %s: %s", dir, *fatal)
	}
	return embedded, nil
}

var errBroken = fmt.Errorf("%w: this node cannot write to its disk; ask the operator to make room, or mend it, and restart nacred", ErrUnavailable)

// checkBroken asks the embedded server whether it has given up on the shells' files. It then answers
// no write until it is restarted, though the lease, which is in other files, goes on being renewed.
func (s *Store) checkBroken() bool {
	if s.server != nil && !s.broken.Load() {
		health := s.server.Healthz(&server.HealthzOptions{Account: server.DEFAULT_GLOBAL_ACCOUNT, Stream: shellStream.Name, Details: true})
		if slices.ContainsFunc(health.Errors, func(e server.HealthzError) bool { return e.Type == server.HealthzErrorStream }) {
			s.broken.Store(true)
		}
	}
	return s.broken.Load()
}

// serverLog passes on the embedded server's warnings and errors.
type serverLog struct {
	logger *slog.Logger
	fatal  atomic.Pointer[string]
}

func (l *serverLog) Noticef(string, ...any)            {}
func (l *serverLog) Debugf(string, ...any)             {}
func (l *serverLog) Tracef(string, ...any)             {}
func (l *serverLog) Warnf(format string, args ...any)  { l.logger.Warn(fmt.Sprintf(format, args...)) }
func (l *serverLog) Errorf(format string, args ...any) { l.logger.Error(fmt.Sprintf(format, args...)) }
func (l *serverLog) Fatalf(format string, args ...any) {
	l.fatal.CompareAndSwap(nil, new(fmt.Sprintf(format, args...)))
	l.Errorf(format, args...)
}

// openStream makes a stream, or checks the one that is there.
func (s *Store) openStream(ctx context.Context, want jetstream.StreamConfig) (stream jetstream.Stream, err error) {
	if want.Replicas = s.config.Replicas; want.Replicas == 0 && s.conn.ConnectedClusterName() != "" {
		want.Replicas = 3
	}
	err = retry(ctx, func(ctx context.Context) (err error) {
		if stream, err = s.js.Stream(ctx, want.Name); errors.Is(err, jetstream.ErrStreamNotFound) {
			stream, err = s.js.CreateStream(ctx, want)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("cannot open the stream %s; JetStream must be enabled, on as many servers as there are replicas: %w", want.Name, err)
	}
	have := stream.CachedInfo().Config
	if setting := unsafeSetting(have, want); setting != "" {
		return nil, fmt.Errorf("the stream %s has a setting of %s under which shells could be lost: put it back as docs/storage.md lists it", want.Name, setting)
	}
	if s.config.Replicas != 0 && have.Replicas != s.config.Replicas {
		return nil, fmt.Errorf("the stream %s has %d replicas, not %d: edit the stream, or ask for no number", want.Name, have.Replicas, s.config.Replicas)
	}
	return stream, nil
}

func unsafeSetting(have, want jetstream.StreamConfig) string {
	switch {
	case have.Storage != want.Storage:
		return "storage"
	case have.Retention != want.Retention:
		return "retention"
	case have.Discard != want.Discard:
		return "discard"
	case have.MaxAge != want.MaxAge:
		return "max_age"
	case max(have.MaxMsgsPerSubject, 0) != want.MaxMsgsPerSubject:
		return "max_msgs_per_subject"
	case have.AllowDirect:
		return "allow_direct"
	case have.PersistMode != want.PersistMode:
		return "persist_mode"
	}
	return ""
}
