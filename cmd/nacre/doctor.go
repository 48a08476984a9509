package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

func newDoctorCommand(std streams) *cobra.Command {
	var sandbox sandboxFlags
	cmd := &cobra.Command{
		Use:   "doctor [flags]",
		Short: "Check the policy, find its host programs and report the confinement in force",
		Long: `Check the policy, find its host programs and report the confinement in force.
The exit code is 1 if a host program that the policy allows cannot start.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := sandbox.shellConfig()
			if err != nil {
				return err
			}
			return sandbox.withShell(cmd.Context(), std, config, func(shell *interp.Shell) error {
				fmt.Fprintf(std.out, "workspace: %s\nprofile: %s\n", config.Dir, cmp.Or(config.Policy.Profile, policy.ReadOnly))
				d := shell.Diagnose()
				for _, section := range []struct {
					label string
					lines []string
				}{{"", d.Facts}, {"warning: ", d.Warnings}, {"error: ", d.Errors}} {
					for _, line := range section.lines {
						fmt.Fprintln(std.out, section.label+line)
					}
				}
				return exitCode(min(len(d.Errors), 1))
			})
		},
	}
	sandbox.declare(cmd)
	return cmd
}
