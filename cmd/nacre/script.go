package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/internal/saved"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

// scriptCommand is nacre without a subcommand: it runs one script.
type scriptCommand struct {
	std     streams
	sandbox sandboxFlags
	inline  bool // the first operand is the script itself
	json    bool
	diff    bool
}

func newScriptCommand(std streams) *cobra.Command {
	c := &scriptCommand{std: std}
	cmd := &cobra.Command{
		Use: `nacre [flags] -c SCRIPT [NAME [ARG...]]
  nacre [flags] FILE [ARG...]
  nacre [flags]`,
		Long: `Run a bash script in a sandbox that sees one directory. No host program starts unless it is allowed,
and writes to the directory fail unless --profile says otherwise.
With neither -c nor FILE, show a prompt on a terminal, or else read the script from standard input.

The exit code is the script's own, or: 124, it timed out; 125, it reached another limit or nacre
failed; 126, the policy refused a command; 127, a command is neither a builtin nor allowed.`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	c.sandbox.declare(cmd)
	c.sandbox.declareAudit(cmd)
	cmd.Flags().BoolVarP(&c.inline, "command", "c", false, "run the first operand as the script, as bash -c does")
	cmd.Flags().BoolVar(&c.json, "json", false, "print the result as one JSON object")
	cmd.Flags().BoolVar(&c.diff, "diff", false, "with --profile overlay, print the changes afterwards, as a patch for git apply")
	cmd.Flags().Bool("version", false, "print the version")
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func (c *scriptCommand) run(ctx context.Context, args []string) error {
	config, err := c.sandbox.shellConfig()
	if err != nil {
		return err
	}
	if c.diff && config.Policy.Profile != policy.Overlay {
		return errors.New("--diff prints what an overlay holds: add --profile overlay")
	}
	if terminal, ok := c.std.in.(*os.File); ok && !c.inline && len(args) == 0 && !c.json && isTerminal(terminal) {
		config.Interactive = true
		return c.sandbox.withShell(ctx, c.std, config, func(shell *interp.Shell) error {
			err := runPrompt(ctx, shell, terminal, c.std)
			if c.diff {
				return cmp.Or(shell.Patch(ctx, c.std.out), err)
			}
			return err
		})
	}
	request, err := c.request(args, config.Policy.Limits.WithDefaults().Script)
	if err != nil {
		return err
	}
	return c.sandbox.withShell(ctx, c.std, config, func(shell *interp.Shell) error { return c.runOnce(ctx, shell, request) })
}

func (c *scriptCommand) runOnce(ctx context.Context, shell *interp.Shell, request interp.Request) error {
	ctx, stop := untilSignalled(ctx)
	defer stop()
	output := &lineEnder{out: c.std.out}
	if c.diff && !c.json {
		request.Stdout = output
	}
	result, err := shell.Run(ctx, request)
	if err != nil && result.Stopped != interp.StopCancelled {
		return err
	}
	stop()
	for _, notice := range result.Notices {
		printed := notice.Kind == interp.NoticeNotFound && result.ExitCode == 127
		if !c.json && !printed && saved.IsFault(notice.Message) {
			fmt.Fprintln(c.std.err, "nacre:", notice.Message)
		}
	}
	ctx = context.WithoutCancel(ctx) // an interrupted run has a result and changes too
	switch {
	case c.json:
		err = printJSON(ctx, c.std.out, result, shell, c.diff)
	case c.diff:
		err = output.printPatch(ctx, shell)
	default:
		err = nil
	}
	return cmp.Or(err, error(exitCode(result.ExitCode)))
}

// request reads the script that args name. It reads one byte past limit, for Run to refuse.
func (c *scriptCommand) request(args []string, limit int64) (request interp.Request, err error) {
	request.Stdin = scriptInput(c.std.in)
	if !c.json {
		request.Stdout, request.Stderr = c.std.out, c.std.err
	}
	switch {
	case c.inline && len(args) == 0:
		err = errors.New("-c needs a script, as in: nacre -c 'ls -l'")
	case c.inline:
		request.Script = args[0]
		if len(args) > 1 {
			request.Name, request.Args = args[1], args[2:]
		}
	case len(args) > 0:
		request.Name, request.FromFile, request.Args = args[0], true, args[1:]
		request.Script, err = c.readScriptFile(args[0], limit)
	default:
		request.Script, err = readScript(c.std.in, limit)
	}
	if fault := saved.Fault(request.Script); fault != "" && !c.inline {
		fmt.Fprintln(c.std.err, "nacre:", fault)
	}
	return request, err
}

func (c *scriptCommand) readScriptFile(name string, limit int64) (script string, err error) {
	f, err := os.Open(name)
	if err == nil {
		defer f.Close()
		script, err = readScript(f, limit)
	}
	if err == nil || err == errUTF16 {
		return script, err
	}
	fmt.Fprintf(c.std.err, "nacre: cannot read the script %q: %v; to run a command, use nacre -c\n", name, cause(err))
	if errors.Is(err, fs.ErrNotExist) {
		return "", exitCode(127)
	}
	return "", exitCode(126)
}

// readScript reads a script as an editor saved it, less any byte order mark.
func readScript(r io.Reader, limit int64) (string, error) {
	text, err := io.ReadAll(io.LimitReader(r, limit+1+int64(len(saved.Mark))))
	script := string(text)
	if saved.IsUTF16(script) {
		return "", errUTF16
	}
	return strings.TrimPrefix(script, saved.Mark), err
}

var errUTF16 = errors.New("the script is in UTF-16: save it as UTF-8")

// scriptInput returns the script's standard input, which is none if in is /dev/null: rg, for one,
// searches its input only if that is a pipe or a file.
func scriptInput(in io.Reader) io.Reader {
	if f, ok := in.(*os.File); ok && !isTerminal(f) {
		info, err := f.Stat()
		null, nullErr := os.Stat(os.DevNull)
		if err != nil || nullErr == nil && os.SameFile(info, null) {
			return nil
		}
	}
	return in
}
