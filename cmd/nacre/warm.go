package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/interp"
)

func newWarmCommand(std streams) *cobra.Command {
	return &cobra.Command{
		Use:   "warm",
		Short: "Compile every module into the cache, so that no later run waits",
		Long: `Compile every module into the cache, so that no later run waits.
The cache is "nacre" in the user's cache directory: on Linux, $XDG_CACHE_HOME or else ~/.cache.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			engine, err := newEngine(cmd.Context(), std, nil)
			if err != nil {
				return err
			}
			defer engine.Close()
			if err := engine.Warm(cmd.Context()); err != nil {
				return err
			}
			return checkCache(cmd.Context())
		},
	}
}

var errNoCache = errors.New("the compiled modules could not be kept, so every run will take seconds to start; " +
	"set HOME, or on Linux XDG_CACHE_HOME, to a directory that has room and that only you can write to")

// checkCache fails if a new process would have to compile a module. An Engine says nothing when it
// has to do without its cache.
func checkCache(ctx context.Context) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	engine, err := interp.NewEngine(ctx, interp.EngineConfig{OnCompile: func(string, bool) { fail(errNoCache) }})
	if err != nil {
		return err
	}
	defer engine.Close()
	err = engine.Warm(ctx)
	return cmp.Or(context.Cause(ctx), err)
}
