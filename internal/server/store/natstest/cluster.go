package natstest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// configVariable names the configuration file of a test binary that is to be a NATS server instead.
const configVariable = "NATSTEST_CONFIG"

// ServeIfAsked never returns in a process that StartCluster has started. Call it before any test runs.
func ServeIfAsked() {
	file := os.Getenv(configVariable)
	if file == "" {
		return
	}
	options, err := server.ProcessConfigFile(file)
	if err != nil {
		server.PrintAndDie(err.Error())
	}
	s, err := server.NewServer(options)
	if err != nil {
		server.PrintAndDie(err.Error())
	}
	s.ConfigureLogger()
	s.Start()
	s.WaitForShutdown()
	os.Exit(0)
}

// Cluster is three NATS servers on loopback, each a process, set up as docs/storage.md says.
type Cluster struct {
	// URL lists them all.
	URL string

	t       testing.TB
	dir     string
	running map[string]*exec.Cmd
}

const clusterConfig = `server_name: %s
listen: %s
jetstream { store_dir: %q, sync_interval: always }
cluster { name: nacre, listen: %s, routes: ["nats://%s"] }
log_file: %q
`

// StartCluster starts one for the length of a test. It does not wait for the servers to listen.
func StartCluster(t testing.TB) *Cluster {
	t.Helper()
	c := &Cluster{t: t, dir: t.TempDir(), running: make(map[string]*exec.Cmd)}
	t.Cleanup(func() {
		for name := range c.running {
			c.Kill(name)
		}
	})
	addresses := freeAddresses(t, 6)
	clients, routes := addresses[:3], addresses[3:]
	c.URL = "nats://" + strings.Join(clients, ",nats://")
	for i := range clients {
		name := fmt.Sprint("n", i)
		place := filepath.Join(c.dir, name)
		config := fmt.Appendf(nil, clusterConfig, name, clients[i], place, routes[i], strings.Join(routes, `", "nats://`), place+".log")
		if err := os.WriteFile(place+".conf", config, 0o600); err != nil {
			t.Fatal(err)
		}
		c.Start(name)
	}
	return c
}

// freeAddresses is for servers that must know each other's ports before they start.
func freeAddresses(t testing.TB, count int) (addresses []string) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

// Connect waits until all three servers can take a stream, and returns a client of the test's own.
func (c *Cluster) Connect() jetstream.JetStream {
	c.t.Helper()
	js := Connect(c.t, c.URL, nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(100*time.Millisecond))
	for deadline := time.Now().Add(3 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(c.t.Context(), 2*time.Second)
		_, err := js.CreateStream(ctx, jetstream.StreamConfig{Name: "READY", Replicas: 3})
		if cancel(); err == nil {
			return js
		} else if time.Now().After(deadline) {
			c.t.Fatalf("the NATS cluster did not form: %v", err)
		}
	}
}

// Start starts a server that was killed, with the files that it left.
func (c *Cluster) Start(name string) {
	c.t.Helper()
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), configVariable+"="+filepath.Join(c.dir, name+".conf"))
	cmd.Stderr = c.t.Output()
	if err := cmd.Start(); err != nil {
		c.t.Fatal(err)
	}
	c.running[name] = cmd
}

// Kill is kill -9 for the server with a name.
func (c *Cluster) Kill(name string) {
	_ = c.running[name].Process.Kill() // it may have exited
	_ = c.running[name].Wait()         // which reports the signal
	delete(c.running, name)
}
