package main

import "github.com/spf13/cobra"

func newWarmCommand(std streams) *cobra.Command {
	return &cobra.Command{
		Use:   "warm",
		Short: "Compile every module into the cache, so that no later run waits",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			engine, err := newEngine(cmd.Context(), std, nil)
			if err != nil {
				return err
			}
			defer engine.Close()
			return engine.Warm(cmd.Context())
		},
	}
}
