package main

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/internal/config"
	"github.com/nacre-sh/nacre/internal/server/api"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/store"
	"github.com/nacre-sh/nacre/internal/size"
)

// serveFlags describe a node.
type serveFlags struct {
	place             placeFlags
	listen, metrics   string
	certFile, keyFile string
	auditFile         string
	memory            sizeFlag
	patience, drain   time.Duration
	fleet             fleet.Config
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "nacred --data DIR [flags]",
		Short: "Serve shells to many tenants over HTTP",
		Long: `Serve shells to many tenants over HTTP, and keep them across restarts.
SIGHUP reads the tenants file and the certificate again, and reopens the audit file. SIGTERM drains.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.check(); err != nil {
				return err
			}
			return serve(cmd.Context(), &f, cmd.ErrOrStderr())
		},
	}
	f.place.declare(cmd)
	flags, nats := cmd.Flags(), &f.fleet.Store
	flags.SortFlags = false
	flags.StringVar(&f.listen, "listen", "127.0.0.1:8080", "serve the API at this `ADDRESS`; port 0 takes a free one")
	flags.StringVar(&f.certFile, "tls-cert", "", "serve HTTPS with the certificates in this PEM `FILE`")
	flags.StringVar(&f.keyFile, "tls-key", "", "the PEM `FILE` with their key")
	flags.StringVar(&f.metrics, "metrics", "", "serve /metrics at this `ADDRESS`, over HTTP and without a token")
	flags.StringVar(&f.auditFile, "audit", "", "append the audit trail to this `FILE`, and not to the log")
	flags.Var(&f.memory, "memory", "stay within this `SIZE` of memory (default 3/4 of the machine's)")
	flags.DurationVar(&f.fleet.Idle, "idle", fleet.DefaultIdle, "send a shell out of memory after this `TIME` unused")
	flags.DurationVar(&f.fleet.Expire, "expire", fleet.DefaultExpire, "delete a shell after this `TIME` unused, such as 720h for 30 days")
	flags.DurationVar(&f.patience, "client-timeout", api.DefaultPatience, "drop a client that stalls for this `TIME`")
	flags.DurationVar(&f.drain, "drain", 25*time.Second, "on SIGTERM, give runs this `TIME` to end")
	flags.StringVar(&nats.URL, "nats", "", "keep shells in the NATS at these `URLS`, and not in an embedded one")
	flags.StringVar(&nats.Credentials, "nats-creds", "", "log in to it with this credentials `FILE`")
	flags.StringVar(&nats.CA, "nats-ca", "", "trust the authorities in this PEM `FILE` for it")
	flags.IntVar(&nats.Replicas, "nats-replicas", 0, "have it keep `N` copies (default 3 in a cluster)")
	flags.StringVar(&nats.Advertise, "advertise", "", "the `URL` at which other nodes reach this one (default from --listen)")
	flags.DurationVar(&nats.Lease, "lease", store.DefaultLease, "let other nodes take this one's shells after this `TIME` of silence")
	return cmd
}

func (f *serveFlags) check() error {
	if min(f.fleet.Idle, f.fleet.Expire, f.patience, f.drain, f.fleet.Store.Lease) <= 0 {
		return errors.New("--idle, --expire, --client-timeout, --drain and --lease take a positive time, such as 30s or 5m")
	}
	if (f.certFile == "") != (f.keyFile == "") {
		return errors.New("--tls-cert and --tls-key go together; give both")
	}
	if given := f.fleet.Store.Advertise; given != "" {
		if u, err := url.Parse(given); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil {
			return errors.New("--advertise takes a URL such as https://node1.internal:8080")
		}
	}
	return nil
}

// url returns where a listener is reached.
func (f *serveFlags) url(l net.Listener) string {
	if f.certFile != "" {
		return "https://" + l.Addr().String()
	}
	return "http://" + l.Addr().String()
}

// advertise returns where other nodes reach a listener.
func (f *serveFlags) advertise(l net.Listener) (string, error) {
	switch nats := f.fleet.Store; {
	case nats.Advertise != "":
		return nats.Advertise, nil
	case nats.URL != "" && l.Addr().(*net.TCPAddr).IP.IsUnspecified():
		return "", fmt.Errorf("--listen %s does not tell other nodes where this one is; add --advertise URL", f.listen)
	}
	return f.url(l), nil
}

// sizeFlag is a number of bytes, written as in a policy file.
type sizeFlag int64

func (s *sizeFlag) Type() string { return "size" }

func (s *sizeFlag) String() string {
	if *s == 0 {
		return ""
	}
	return size.Format(int64(*s))
}

func (s *sizeFlag) Set(text string) error {
	if config.Decode([]byte(text), config.Size((*int64)(s))) != nil || *s == 0 {
		return errors.New("give a size such as 2GiB")
	}
	return nil
}
