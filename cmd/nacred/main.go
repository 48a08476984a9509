// Nacred serves shells to many tenants over HTTP, and keeps them across restarts.
//
//	token=$(nacred token --data DIR acme)
//	nacred --data DIR
//
// Run "nacred --help" for the flags, and see docs/hosting.md.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/internal/server/tenant"
	"github.com/nacre-sh/nacre/internal/version"
)

func main() {
	if err := newRootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "nacred:", err)
		os.Exit(1)
	}
}

func newRootCommand() *cobra.Command {
	root := newServeCommand()
	root.AddCommand(newTokenCommand())
	root.Version = version.String()
	root.SetVersionTemplate("nacred {{.Version}}\n")
	root.CompletionOptions.DisableDefaultCmd = true
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	return root
}

// placeFlags say where the server's files are.
type placeFlags struct{ data, tenants string }

func (f *placeFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.data, "data", "", "keep this node's files in `DIR`, which is made if need be")
	cmd.Flags().StringVar(&f.tenants, "tenants", "", "the tenants `FILE` (default DIR/tenants.yaml)")
}

// tenantsFile makes the data directory, and says where the tenants file is.
func (f *placeFlags) tenantsFile() (tenant.File, error) {
	file := tenant.File{Path: cmp.Or(f.tenants, filepath.Join(f.data, "tenants.yaml")), DataDir: f.data}
	if f.data == "" {
		return file, errors.New("there is no data directory; name one with --data DIR")
	}
	if err := os.MkdirAll(f.data, 0o700); err != nil {
		return file, fmt.Errorf("--data: %w; name a directory that can be written", err)
	}
	return file, nil
}

func newTokenCommand() *cobra.Command {
	var place placeFlags
	cmd := &cobra.Command{
		Use:   "token --data DIR TENANT",
		Short: "Print a new bearer token for a tenant, and add the tenant if it is new",
		Long: `Print a new bearer token for a tenant, and add the tenant if it is new.
Only the token's hash is kept, in the tenants file. A running server accepts it at once.`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) != 1 {
				return errors.New("name one tenant, as in 'nacred token --data DIR acme'")
			}
			file := tenant.File{Path: place.tenants}
			if place.tenants == "" || place.data != "" {
				if file, err = place.tenantsFile(); err != nil {
					return err
				}
			}
			token, err := file.AddToken(args[0])
			if err == nil {
				_, err = fmt.Fprintln(cmd.OutOrStdout(), token)
			}
			return err
		},
	}
	place.declare(cmd)
	return cmd
}
