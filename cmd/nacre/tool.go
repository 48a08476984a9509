package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

// maxToolInput leaves room for the longest script, with every byte escaped.
const maxToolInput = 32 << 20

// toolCommand makes one call of a tool.
type toolCommand struct {
	std      streams
	flags    toolFlags
	name     string
	describe bool
}

func newToolCommand(std streams) *cobra.Command {
	c := &toolCommand{std: std}
	cmd := &cobra.Command{
		Use:   "tool [--dialect NAME] [--name TOOL] [flags]",
		Short: "Make one call of an agent's tool, with JSON in and out",
		Long: `Make one call of an agent's tool. Its input is JSON on standard input, or for the dialect skill in
the variable SKILL_ARGS. Its result is one line of JSON. If it starts a background job, a second
line follows when that ends. Nothing but the workspace outlasts the call, so no artifact is kept.

The exit code is 1 if the tool counts the call as failed, 125 if it could not be made, and else 0.
The dialect skill reports both as a result, with the exit code 1.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.asAnswer(c.run(cmd.Context())) },
	}
	c.flags.declare(cmd)
	cmd.Flags().StringVar(&c.name, "name", "", "the `TOOL` to call (default: the dialect's first)")
	cmd.Flags().BoolVar(&c.describe, "describe", false, "print the tools and their schemas as JSON, and call none")
	return cmd
}

func (c *toolCommand) isSkill() bool { return tool.Dialect(c.flags.dialect) == tool.Skill }

// asAnswer words nacre's own failure as skill's harness expects any: one line, and the exit code 1.
func (c *toolCommand) asAnswer(err error) error {
	if _, isCode := errors.AsType[exitCode](err); err == nil || isCode || !c.isSkill() || c.describe {
		return err
	}
	return cmp.Or(printLine(c.std.out, struct {
		Success  bool   `json:"success"`
		Output   string `json:"output"`
		Error    string `json:"error"`
		ExitCode int    `json:"exitCode"`
	}{Error: "nacre: " + err.Error(), ExitCode: exitFailed}), error(exitCode(1)))
}

func (c *toolCommand) run(ctx context.Context) error {
	if c.isSkill() {
		c.flags.sandbox.root = cmp.Or(os.Getenv("SKILL_WORKSPACE"), c.flags.sandbox.root)
	}
	shell, tools, err := c.flags.configs()
	if err != nil {
		return err
	}
	ended := make(chan tool.Job, 1)
	tools.NoArtifacts, tools.Notify = true, func(job tool.Job) { ended <- job }
	return c.flags.withTools(ctx, c.std, shell, tools, func(_ *interp.Shell, set *tool.Set) error {
		if c.describe {
			return printLine(c.std.out, set.Tools())
		}
		input, err := c.input()
		if err != nil {
			return err
		}
		ctx, stop := untilSignalled(ctx)
		defer stop()
		defer context.AfterFunc(ctx, set.Close)()
		return c.call(ctx, set, input, ended)
	})
}

func (c *toolCommand) input() ([]byte, error) {
	if c.isSkill() {
		return []byte(os.Getenv("SKILL_ARGS")), nil
	}
	input, err := io.ReadAll(io.LimitReader(c.std.in, maxToolInput+1))
	if len(input) > maxToolInput {
		err = errors.New("the input is over 32 MiB: put large data in a file of the workspace")
	}
	return input, err
}

func (c *toolCommand) call(ctx context.Context, set *tool.Set, input []byte, ended <-chan tool.Job) error {
	var names []string
	for _, t := range set.Tools() {
		names = append(names, t.Name)
	}
	if len(names) == 0 {
		return fmt.Errorf("no tool is offered at the trust level %s", cmp.Or(c.flags.trust, string(tool.TrustCreator)))
	}
	result, err := set.Call(ctx, tool.Call{Name: cmp.Or(c.name, names[0]), Input: input})
	if errors.Is(err, tool.ErrUnknownTool) {
		return fmt.Errorf("%w; the tools are: %s", err, strings.Join(names, ", "))
	}
	if err != nil {
		return err
	}
	err = printLine(c.std.out, result.JSON)
	if err == nil && len(set.Jobs()) > 0 {
		job := <-ended
		result.IsError, err = job.Status != tool.JobCompleted, printLine(c.std.out, job)
	}
	if err == nil && result.IsError {
		return exitCode(1)
	}
	return err
}

func printLine[T any](w io.Writer, value T) error {
	line, err := encodeJSON(value)
	if err == nil {
		_, err = w.Write(line)
	}
	return err
}
