package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/nacre-sh/nacre/interp"
)

func newCheckCommand(std streams) *cobra.Command {
	c := &scriptCommand{std: std}
	cmd := &cobra.Command{
		Use:   "check [flags] (-c SCRIPT | FILE)",
		Short: "Print the policy's verdict on each command of a script, without running it",
		Long: `Print the policy's verdict on each command of a script, without running it.
The exit code is 126 if a command is refused, else 127 if one is not found, else 0.
It is 2 if the script cannot be parsed.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			config, err := c.sandbox.shellConfig()
			if err != nil {
				return err
			}
			request, err := c.request(args, config.Policy.Limits.WithDefaults().Script)
			if err != nil {
				return err
			}
			return c.sandbox.withShell(cmd.Context(), std, config, func(shell *interp.Shell) error {
				findings, fault := shell.Check(cmd.Context(), request.Script)
				if err := printFindings(std.out, findings, c.json); err != nil || fault == nil {
					return cmp.Or(err, error(statusOf(findings)))
				}
				fmt.Fprintln(std.err, "nacre:", fault)
				return exitCode(2)
			})
		},
	}
	c.sandbox.declare(cmd)
	cmd.Flags().BoolVarP(&c.inline, "command", "c", false, "check the operand as the script")
	cmd.Flags().BoolVar(&c.json, "json", false, "print a line of JSON for each command")
	return cmd
}

func printFindings(w io.Writer, findings []interp.Finding, asJSON bool) (err error) {
	for _, f := range findings {
		line := []byte(describeFinding(f))
		if asJSON {
			line, err = encodeJSON(f)
		}
		if err == nil {
			_, err = w.Write(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func describeFinding(f interp.Finding) string {
	verdict, note := strings.ReplaceAll(string(f.Verdict), "_", " "), f.Reason
	switch {
	case f.Verdict == interp.VerdictUnknown:
		note = "only the run can tell: " + note
	case f.Verdict == interp.VerdictNotFound:
		note = "neither a builtin nor an allowed host program"
	case f.Path != "":
		verdict, note = "host", f.Path
	case f.Verdict == interp.VerdictAllowed:
		verdict = "builtin"
	}
	words := make([]string, len(f.Args))
	for i, word := range f.Args {
		if words[i] = word; word == "" || strings.ContainsFunc(word, func(r rune) bool { return !strconv.IsPrint(r) }) {
			words[i] = strconv.Quote(word)
		}
	}
	if note != "" {
		note = "  # " + strings.ReplaceAll(note, "\n", " ")
	}
	return fmt.Sprintf("%d: %-9s %s%s\n", f.Line, verdict, strings.Join(words, " "), note)
}

func statusOf(findings []interp.Finding) (status exitCode) {
	for _, f := range findings {
		switch f.Verdict {
		case interp.VerdictRefused:
			return 126
		case interp.VerdictNotFound:
			status = 127
		}
	}
	return status
}
