package api

import (
	"context"

	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/interp"
)

// fleetConfig joins the fleet to the tenants file and to the node's budget.
func (s *Server) fleetConfig() fleet.Config {
	config, node := s.config.Fleet, s.config.Node
	config.Tenant = func(name string) (fleet.Tenant, bool) {
		t := s.config.Tenants.Lookup(name)
		if t == nil {
			return fleet.Tenant{}, false
		}
		return fleet.Tenant{
			Revision: t.Revision, MaxShells: t.Quotas.Shells, MaxBytes: t.Quotas.StoredBytes,
			Shell: func(id string) interp.ShellConfig {
				shell := t.ShellConfig()
				shell.Name = name + "/" + id
				return shell
			},
		}, true
	}
	config.AwaitLoad = func(ctx context.Context, tenant string) (func(), error) { return node.Tenant(tenant).AwaitLoad(ctx) }
	config.Admit = func(ctx context.Context, tenant string, bytes int64) (func(), error) {
		return node.Tenant(tenant).Hold(ctx, bytes)
	}
	config.Govern = func(tenant string, shell *interp.Shell) func() { return node.Tenant(tenant).Govern(shell) }
	config.Pace = func(tenant string) (func(int), func()) { return node.Tenant(tenant).Pace() }
	return config
}

// makeRoom sends idle shells out of memory whenever the node asks, beginning with the tenant that has most.
func (s *Server) makeRoom(ctx context.Context) {
	node := s.config.Node
	for {
		select {
		case <-ctx.Done():
			return
		case <-node.Crowded():
		}
		for _, name := range node.Surplus() {
			tenant := node.Tenant(name)
			s.shells.Evict(name, func() bool { return !tenant.HasSurplus() })
		}
	}
}
