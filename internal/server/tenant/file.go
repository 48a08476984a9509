package tenant

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/nacre-sh/nacre/internal/config"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// fileVersion is the newest version of the tenants file.
const fileVersion = 1

// File is where a tenants file is.
type File struct {
	Path string
	// DataDir is the server's own, which like Path may not be within any mount.
	DataDir string
}

// settings are what a tenant, or the file's defaults, give. What is absent is nil or zero.
type settings struct {
	policy *policy.Policy
	mounts []vfs.Mount
	quotas Quotas
}

// parse returns the tenants of a file's text, by name. An error names the line at fault.
func (f File) parse(text []byte) (map[string]*Tenant, error) {
	version, tenants := fileVersion, make(map[string]*Tenant)
	owners := make(map[hash]string)
	var defaults settings
	top := func(tenants config.Decoder) config.Decoder {
		return config.Mapping(config.Keys{
			"version": config.Count(&version).Then(func() error {
				if version != fileVersion {
					return fmt.Errorf("version %d is not one that this nacred reads: upgrade nacred, or write version %d", version, fileVersion)
				}
				return nil
			}),
			"defaults": config.Mapping(f.keys(&defaults)),
			"tenants":  tenants,
		})
	}
	each := config.Pairs(func(name string) (config.Decoder, error) {
		var own settings
		var tokens []hash
		keys := f.keys(&own)
		keys["tokens"] = config.List(&tokens, func(h *hash) config.Decoder { return tokenKey(h, name, owners) })
		return config.Mapping(keys).Then(func() (err error) {
			tenants[name], err = newTenant(name, tokens, own, defaults)
			return err
		}), checkName(name)
	})
	// The defaults may come after the tenants, so they have a pass of their own.
	if err := config.Decode(text, top(config.Skip)); err != nil {
		return nil, err
	}
	return tenants, config.Decode(text, top(each))
}

func tokenKey(h *hash, tenant string, owners map[hash]string) config.Decoder {
	var text string
	return config.Text(&text).Then(func() (err error) {
		if *h, err = parseHash(text); err != nil {
			return err
		}
		if owner := owners[*h]; owner != "" {
			return fmt.Errorf("tenant %s already has this token: keep one of the two", owner)
		}
		owners[*h] = tenant
		return nil
	})
}

func newTenant(name string, tokens []hash, own, defaults settings) (*Tenant, error) {
	t := &Tenant{Name: name, tokens: tokens, Mounts: own.mounts, Policy: *cmp.Or(own.policy, defaults.policy, new(policy.Policy))}
	t.Policy.Profile = cmp.Or(t.Policy.Profile, policy.Overlay)
	if t.Mounts == nil {
		t.Mounts = defaults.mounts
	}
	a, b, c := own.quotas, defaults.quotas, defaultQuotas
	t.Quotas = Quotas{
		Shells:            cmp.Or(a.Shells, b.Shells, c.Shells),
		StoredBytes:       cmp.Or(a.StoredBytes, b.StoredBytes, c.StoredBytes),
		ConcurrentRuns:    cmp.Or(a.ConcurrentRuns, b.ConcurrentRuns, c.ConcurrentRuns),
		RequestsPerSecond: cmp.Or(a.RequestsPerSecond, b.RequestsPerSecond, c.RequestsPerSecond),
	}
	if t.Policy.Profile == policy.Write && !t.mountsWorkspace() {
		return nil, fmt.Errorf("tenant %s has the write profile, under which nacred does not save %s: mount a host directory there, or use the overlay profile", name, Workspace)
	}
	return t, t.Policy.Validate()
}

func (f File) keys(s *settings) config.Keys {
	p, q := new(policy.Policy), &s.quotas
	return config.Keys{
		"policy": config.Of(p).Then(func() error { s.policy = p; return nil }),
		"mounts": config.List(&s.mounts, f.mountKeys).Then(func() error { return checkDistinct(s.mounts) }),
		"quotas": config.Mapping(config.Keys{
			"shells":              positive(&q.Shells, config.Count),
			"stored_bytes":        positive(&q.StoredBytes, config.Size),
			"concurrent_runs":     positive(&q.ConcurrentRuns, config.Count),
			"requests_per_second": positive(&q.RequestsPerSecond, config.Count),
		}),
	}
}

func positive[T int | int64](quota *T, read func(*T) config.Decoder) config.Decoder {
	return read(quota).Then(func() error {
		if *quota == 0 {
			return errors.New("a quota of 0 could mean nothing or no limit: give a positive one, or remove the key")
		}
		return nil
	})
}

func (f File) mountKeys(m *vfs.Mount) config.Decoder {
	return config.Mapping(config.Keys{
		"path": config.Text(&m.Path).Then(func() error {
			if m.Path = path.Clean(m.Path); !path.IsAbs(m.Path) {
				return fmt.Errorf("path %q: give an absolute path in the sandbox, such as %s", m.Path, Workspace)
			}
			return nil
		}),
		"host_dir":  config.Text(&m.HostDir).Then(func() error { return f.checkHostDir(m.HostDir) }),
		"read_only": config.Bool(&m.ReadOnly),
	}).Then(func() error {
		if m.Path == "" || m.HostDir == "" {
			return errors.New("a mount needs both path and host_dir")
		}
		return nil
	})
}

func checkDistinct(mounts []vfs.Mount) error {
	for i, m := range mounts {
		if slices.ContainsFunc(mounts[:i], func(earlier vfs.Mount) bool { return earlier.Path == m.Path }) {
			return fmt.Errorf("two mounts have the path %q: keep one", m.Path)
		}
	}
	return nil
}

func (f File) checkHostDir(dir string) error {
	if !filepath.IsAbs(dir) {
		return fmt.Errorf("host_dir %q: give an absolute path", dir)
	}
	info, err := os.Stat(dir)
	if err != nil || !info.IsDir() {
		return fmt.Errorf("host_dir %q is not a directory that nacred can reach: make it, or name another", dir)
	}
	for _, private := range []string{f.Path, f.DataDir} {
		if private != "" && holds(info, private) {
			return fmt.Errorf("host_dir %q holds %s, and so every tenant's data: mount a directory that does not", dir, private)
		}
	}
	return nil
}

// holds reports whether name is dir or lies below it.
func holds(dir os.FileInfo, name string) bool {
	name, _ = filepath.Abs(name) // without a working directory, nothing below finds it either
	if resolved, err := filepath.EvalSymlinks(name); err == nil {
		name = resolved
	}
	for last := ""; name != last; last, name = name, filepath.Dir(name) {
		if info, err := os.Stat(name); err == nil && os.SameFile(dir, info) {
			return true
		}
	}
	return false
}
