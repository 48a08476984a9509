package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"sync/atomic"
)

// certificate is the server's, as it was last read. A nil one stands for plain HTTP.
type certificate struct {
	certFile, keyFile string
	current           atomic.Pointer[tls.Certificate]
	trusted           atomic.Pointer[x509.CertPool]
}

func loadCertificate(certFile, keyFile string) (*certificate, error) {
	if certFile == "" {
		return nil, nil
	}
	c := &certificate{certFile: certFile, keyFile: keyFile}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	c.trusted.Store(roots)
	return c, c.reload()
}

func (c *certificate) reload() error {
	if c == nil {
		return nil
	}
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("--tls-cert and --tls-key: %w; name a PEM certificate and its key", err)
	}
	roots := c.trusted.Load().Clone()
	for _, encoded := range pair.Certificate {
		if parsed, err := x509.ParseCertificate(encoded); err == nil {
			roots.AddCert(parsed)
		}
	}
	c.trusted.Store(roots)
	c.current.Store(&pair)
	return nil
}

func (c *certificate) serve(server *http.Server, l net.Listener) error {
	if c == nil {
		return server.Serve(l)
	}
	server.TLSConfig = &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.current.Load(), nil }}
	return server.ServeTLS(l, "", "")
}

// forPeers trusts the system's authorities and each chain that this node has had, so that nodes which
// share a certificate or a private authority can reach each other, also while that is being renewed.
func (c *certificate) forPeers() *tls.Config {
	if c == nil {
		return nil // the system's alone, for a node behind a TLS proxy
	}
	return &tls.Config{RootCAs: c.trusted.Load()}
}
