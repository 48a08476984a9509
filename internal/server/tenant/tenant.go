// Package tenant reads the tenants file, which says who may use nacred and under what policy, and
// makes and checks bearer tokens. docs/hosting.md describes the file.
package tenant

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// Workspace is every shell's first directory.
const Workspace = "/workspace"

// maxTime caps what a request may ask for where the policy sets no time limit.
const maxTime = time.Hour

// Tenant is one party's settings. It never changes: a reload makes a new one.
type Tenant struct {
	Name   string
	Policy policy.Policy
	Mounts []vfs.Mount
	Quotas Quotas
	// Revision changes, within one Registry, whenever Policy or Mounts does.
	Revision uint64

	tokens []hash
}

// Quotas bound a tenant. Each is positive.
type Quotas struct {
	Shells            int
	StoredBytes       int64
	ConcurrentRuns    int
	RequestsPerSecond int
}

var defaultQuotas = Quotas{Shells: 20_000, StoredBytes: 10 << 30, ConcurrentRuns: 256, RequestsPerSecond: 10_000}

// ShellConfig returns the configuration of one shell. Unless the operator mounts something at
// Workspace, that is an overlay on nothing, so that snapshots and patches hold all of it.
func (t *Tenant) ShellConfig() interp.ShellConfig {
	config := interp.ShellConfig{Mounts: slices.Clone(t.Mounts), Dir: Workspace, Policy: t.Policy}
	if !t.mountsWorkspace() {
		config.Mounts = append(config.Mounts, vfs.Mount{Path: Workspace, FS: afero.NewMemMapFs()})
	}
	if config.Policy.Limits.Time == 0 {
		config.Policy.Limits.Time = maxTime
	}
	return config
}

// DefaultTimeout is the time of a run that asks for none.
func (t *Tenant) DefaultTimeout() time.Duration { return t.Policy.Limits.WithDefaults().Time }

func (t *Tenant) sameSandbox(other *Tenant) bool {
	return t == other || reflect.DeepEqual(t.Policy, other.Policy) && slices.Equal(t.Mounts, other.Mounts)
}

func (t *Tenant) mountsWorkspace() bool {
	return slices.ContainsFunc(t.Mounts, func(m vfs.Mount) bool { return m.Path == Workspace })
}

// validName keeps a name fit for a storage key, a log line and a metric's label.
var validName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`)

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("tenant name %q: use up to 64 letters, digits, - and _, with a letter or digit first", name)
	}
	return nil
}
