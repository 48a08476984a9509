package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/internal/mcpserver"
	"github.com/nacre-sh/nacre/internal/version"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

// jobProcesses makes room for the 100 jobs that may run, each a shell and a command.
const jobProcesses = 200

func newMCPCommand(std streams) *cobra.Command {
	var flags toolFlags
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
			return flags.withTools(ctx, std, shell, tools, func(set *tool.Set) error {
				return mcpserver.Serve(ctx, set, version.String(), std.in, std.out)
			})
		},
	}
	flags.declare(cmd)
	return cmd
}

func hasJobs(c tool.Config) bool {
	return c.Dialect == "" || c.Dialect == tool.Nacre || c.Dialect == tool.GJC
}
