package tenant

import (
	"bytes"
	"context"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

// Registry holds the tenants of a running server. It is safe for concurrent use.
type Registry struct {
	file    File
	current atomic.Pointer[roster]

	mu       sync.Mutex  // held while the file is read
	seen     fs.FileInfo // the file as it was then; nil if there was none
	revision uint64
}

// roster never changes once it is current.
type roster struct {
	tenants map[string]*Tenant
	// grants goes by the start of a hash, so that a look-up's time tells nothing of the rest.
	grants map[hashStart][]*Grant
}

type hashStart [4]byte

// Grant is what a token gives.
type Grant struct {
	Tenant *Tenant
	// ID names the token in logs: it is the start of its hash in the tenants file.
	ID string
	// Valid ends when the token is revoked.
	Valid context.Context

	hash   hash
	revoke context.CancelFunc
}

// Open reads a tenants file. Until there is one, there are no tenants.
func Open(file File) (*Registry, error) {
	r := &Registry{file: file}
	r.current.Store(new(roster))
	if err := r.Reload(); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return r, nil
}

// Reload puts the file in force as it is now. After an error nothing has changed.
func (r *Registry) Reload() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	tenants, err := r.read()
	if err == nil {
		r.replace(tenants)
	}
	return err
}

// Lookup returns the tenant of this name, or nil.
func (r *Registry) Lookup(name string) *Tenant { return r.current.Load().tenants[name] }

// Len returns how many tenants there are.
func (r *Registry) Len() int { return len(r.current.Load().tenants) }

// Authenticate returns what a token gives, or nil. A token that has been added to the file works at
// once. Nothing else in the file is taken from it without a Reload, since it may be half edited.
func (r *Registry) Authenticate(token string) *Grant {
	h := hashOf(token)
	if grant := r.current.Load().find(h); grant != nil {
		return grant
	}
	r.adoptAdditions()
	return r.current.Load().find(h)
}

func (r *roster) find(h hash) *Grant {
	for _, grant := range r.grants[hashStart(h[:])] {
		if subtle.ConstantTimeCompare(grant.hash[:], h[:]) == 1 {
			return grant
		}
	}
	return nil
}

func (r *Registry) adoptAdditions() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if now, err := os.Stat(r.file.Path); err != nil || unchanged(r.seen, now) {
		return
	}
	found, err := r.read()
	if err != nil {
		return // Reload reports it
	}
	old := r.current.Load()
	tenants := make(map[string]*Tenant)
	maps.Copy(tenants, old.tenants)
	for name, t := range found {
		added := slices.DeleteFunc(t.tokens, func(h hash) bool { return old.find(h) != nil })
		if known := old.tenants[name]; known != nil {
			*t, added = *known, append(added, known.tokens...)
		}
		t.tokens, tenants[name] = added, t
	}
	r.replace(tenants)
}

func unchanged(then, now fs.FileInfo) bool {
	return then != nil && os.SameFile(then, now) && then.Size() == now.Size() && then.ModTime().Equal(now.ModTime())
}

func (r *Registry) read() (tenants map[string]*Tenant, err error) {
	var text []byte
	if r.seen, err = os.Stat(r.file.Path); err == nil {
		text, err = os.ReadFile(r.file.Path)
	}
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(text)) == 0 && r.Len() > 0 { // as a failed copy leaves it
		return nil, fmt.Errorf(`%s is empty: put it back, or to remove every tenant write "tenants: {}"`, r.file.Path)
	}
	if tenants, err = r.file.parse(text); err != nil {
		return nil, fmt.Errorf("%s: %w", r.file.Path, err)
	}
	return tenants, nil
}

// replace makes these the tenants, and revokes each token that its tenant no longer has.
func (r *Registry) replace(tenants map[string]*Tenant) {
	old, next := r.current.Load(), &roster{tenants: tenants, grants: make(map[hashStart][]*Grant)}
	r.revision++
	for name, t := range tenants {
		if was := old.tenants[name]; was == nil || !was.sameSandbox(t) {
			t.Revision = r.revision
		} else if was != t {
			t.Revision = was.Revision
		}
		for _, h := range t.tokens {
			grant := &Grant{Tenant: t, ID: hex.EncodeToString(h[:len(hashStart{})]), hash: h}
			if was := old.find(h); was != nil && was.Tenant.Name == name {
				grant.Valid, grant.revoke = was.Valid, was.revoke
			} else {
				grant.Valid, grant.revoke = context.WithCancel(context.Background())
			}
			next.grants[hashStart(h[:])] = append(next.grants[hashStart(h[:])], grant)
		}
	}
	r.current.Store(next)
	for _, grants := range old.grants {
		for _, was := range grants {
			if now := next.find(was.hash); now == nil || now.Valid != was.Valid {
				was.revoke()
			}
		}
	}
}
