package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/internal/mcpserver"
	"github.com/nacre-sh/nacre/internal/version"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/policy"
)

// jobProcesses makes room for the 100 jobs that may run, each a shell and a command.
const jobProcesses = 200

func newMCPCommand(std streams) *cobra.Command {
	var flags toolFlags
	var patch string
	cmd := &cobra.Command{
		Use:   "mcp [--dialect NAME] [flags]",
		Short: "Serve the tools over the Model Context Protocol, on standard input and output",
		Long: `Serve the tools over the Model Context Protocol, on standard input and output.
When the client goes, everything that it started ends.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			shell, tools, err := flags.configs()
			if err != nil {
				return err
			}
			if patch != "" && shell.Policy.Profile != policy.Overlay {
				return errors.New("--patch keeps what an overlay holds: add --profile overlay")
			}
			if limits := &shell.Policy.Limits; limits.Processes == 0 && hasJobs(tools) {
				limits.Processes = limits.WithDefaults().Processes + jobProcesses
			}
			shell.Approve = func(ctx context.Context, a interp.Approval) bool {
				return mcpserver.Ask(ctx, fmt.Sprintf("Run %q on this machine, in %s?", a.Args, a.Dir))
			}
			tools.Approve = func(ctx context.Context, call tool.Call) bool {
				return mcpserver.Ask(ctx, fmt.Sprintf("Allow %s with %s?", call.Name, call.Input))
			}
			ctx, stop := untilSignalled(cmd.Context())
			defer stop()
			return flags.withTools(ctx, std, shell, tools, func(shell *interp.Shell, set *tool.Set) error {
				serve := func(set mcpserver.ClosableSet) error {
					return mcpserver.Serve(ctx, set, version.String(), std.in, std.out)
				}
				if patch == "" {
					return serve(set)
				}
				keeper := &patchKeeper{Set: set, shell: shell, path: patch}
				return keeper.keepDuring(ctx, std.err, func() error { return serve(keeper) })
			})
		},
	}
	flags.declare(cmd)
	cmd.Flags().StringVar(&patch, "patch", "", "with --profile overlay, keep the changes in this `FILE`, as a patch for git apply")
	return cmd
}

func hasJobs(c tool.Config) bool {
	return c.Dialect == "" || c.Dialect == tool.Nacre || c.Dialect == tool.GJC
}
