package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

// toolFlags are the flags that describe a set of tools, and the Shell behind it.
type toolFlags struct {
	sandbox          sandboxFlags
	dialect, trust   string
	headKiB, tailKiB uint16
	noMinimizer      bool
	async            bool
	foldAfter        timeoutFlag
	readOnly         bool
	prefixes         []string
	prefixVars       []string
}

func (f *toolFlags) declare(cmd *cobra.Command) {
	f.sandbox.declare(cmd)
	f.sandbox.declareAudit(cmd)
	flags := cmd.Flags()
	flags.Lookup("timeout").Usage = "stop a command after this `TIME`, whatever its call asks for"
	flags.StringVar(&f.dialect, "dialect", "", "the tools to offer, by `NAME`: nacre (default), gjc, skill, otto or auggy")
	flags.StringVar(&f.trust, "trust", "", "the caller's `LEVEL`: creator (default), agent or public")
	flags.Uint16Var(&f.headKiB, "head-kib", 0, "nacre, gjc: show this many `KiB` of a long output's start")
	flags.Uint16Var(&f.tailKiB, "tail-kib", 0, "nacre, gjc: show this many `KiB` of a long output's end")
	flags.BoolVar(&f.noMinimizer, "no-minimizer", false, "nacre, gjc: leave the output of test runners and linters as it is")
	flags.BoolVar(&f.async, "async", false, "gjc: offer the async field")
	flags.Var(&f.foldAfter, "fold-after", "nacre, gjc: turn a call into a background job after this `TIME`")
	flags.BoolVar(&f.readOnly, "restrict-read-only", false, "nacre, gjc: accept only one plain command that reads")
	flags.StringArrayVar(&f.prefixes, "restrict", nil, "nacre, gjc: accept only one plain command that starts with these `WORDS`; may repeat")
	flags.StringArrayVar(&f.prefixVars, "restrict-var", nil, "with --restrict, let a call set a variable only with certain arguments, as `NAME=ARGS`; may repeat")
}

// configs returns the Shell and the tools that the flags describe.
func (f *toolFlags) configs() (interp.ShellConfig, tool.Config, error) {
	shell, c, err := f.sandbox.configs()
	c.Dialect, c.Trust = cmp.Or(tool.Dialect(f.dialect), c.Dialect), tool.Trust(f.trust)
	c.HeadBytes, c.TailBytes = cmp.Or(int(f.headKiB)<<10, c.HeadBytes), int(f.tailKiB)<<10
	c.NoMinimizer, c.Async, c.FoldAfter = f.noMinimizer, f.async, time.Duration(f.foldAfter)
	if f.readOnly || len(f.prefixes)+len(f.prefixVars) > 0 {
		c.Restrict = &tool.Restriction{ReadOnly: f.readOnly, Prefixes: f.prefixes, Vars: make(map[string][]string)}
	}
	for _, rule := range f.prefixVars {
		name, args, ok := strings.Cut(rule, "=")
		if c.Restrict.Vars[name] = strings.Fields(args); !ok {
			return shell, c, fmt.Errorf("--restrict-var %q: write it as NAME=ARGS, such as 'BODY=--from-env BODY'", rule)
		}
	}
	return shell, c, err
}

// withTools calls use with a set of tools over a new Shell, and then closes everything.
func (f *toolFlags) withTools(ctx context.Context, std streams, shell interp.ShellConfig, tools tool.Config, use func(*interp.Shell, *tool.Set) error) error {
	return f.sandbox.withShell(ctx, std, shell, func(shell *interp.Shell) error {
		set, err := tool.New(shell, tools)
		if err != nil {
			return err
		}
		defer set.Close()
		return use(shell, set)
	})
}
