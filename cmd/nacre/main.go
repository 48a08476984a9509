// Nacre runs a bash script in a sandbox over one directory, with no host process.
//
//	nacre -c 'grep -rn TODO . | head'
//
// Run "nacre --help" for the flags.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/nacre-sh/nacre/internal/version"
)

// exitFailed is the exit code when nacre itself fails, as against the script.
const exitFailed = 125

// exitCode is an error that only sets the exit code.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// streams are the process's standard streams.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

func main() {
	os.Exit(run(context.Background(), os.Args[1:], streams{os.Stdin, os.Stdout, os.Stderr}))
}

func newRootCommand(std streams) *cobra.Command {
	root := newScriptCommand(std)
	root.AddCommand(newMCPCommand(std), newToolCommand(std), newCheckCommand(std), newDoctorCommand(std), newWarmCommand(std))
	root.Version = version.String()
	root.SetVersionTemplate("nacre {{.Version}}\n")
	root.CompletionOptions.DisableDefaultCmd = true
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok && cmd == root && isBashOption(unknown) {
			return fmt.Errorf("%w; bash's options go in the script, as in: nacre -c 'set -eu; ls'", err)
		}
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	return root
}

// isBashOption recognises what is left of a habit such as "bash -lc" or "bash -eux".
func isBashOption(unknown *pflag.NotExistError) bool {
	return unknown.GetSpecifiedShortnames() != "" && strings.ContainsAny(unknown.GetSpecifiedName(), "eluxo")
}

func run(ctx context.Context, args []string, std streams) int {
	root := newRootCommand(std)
	if !namesSubcommand(root, args) {
		root.ResetCommands() // or an argument of the script could pass for one
	}
	root.SetArgs(append([]string{}, args...))
	root.SetOut(std.out)
	root.SetErr(std.err)

	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	fmt.Fprintln(std.err, "nacre:", err)
	return exitFailed
}

// namesSubcommand reports whether args begin with a subcommand, or ask for the help that lists them.
func namesSubcommand(root *cobra.Command, args []string) bool {
	if len(args) == 0 {
		return false
	}
	for _, sub := range root.Commands() {
		if args[0] == sub.Name() {
			return true
		}
	}
	return args[0] == "--help" || args[0] == "-h" || args[0] == "help"
}

// untilSignalled returns a context that the usual requests to end cancel. Host programs are in
// sessions of their own, so nacre has to live to stop them and to remove their files. For the same
// reason a closed pipe must fail a write and not end the process.
func untilSignalled(ctx context.Context) (context.Context, context.CancelFunc) {
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
