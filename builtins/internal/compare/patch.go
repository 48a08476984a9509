package compare

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// patchCommand applies the output of diff.
type patchCommand struct {
	parsing                 patchfile.Options
	strip, maxFuzz          int
	input, output, dir      string
	rejectName              string
	rejectFormat            patchfile.Format
	backups                 backupOptions
	readOnly                readOnlyAction
	reverse, forward, loose bool
	batch, force, dryRun    bool
	removeEmpty             bool
	silent, verbose         bool
	version                 bool
}

// readOnlyAction is what patch does about a file that is read-only.
type readOnlyAction int

const (
	readOnlyWarn readOnlyAction = iota
	readOnlyIgnore
	readOnlyFail
)

func (c *patchCommand) Declare(d *command.Decl) {
	c.strip, c.maxFuzz, c.parsing.Mailed = -1, 2, true
	d.Usage("[OPTION]... [FILE [PATCH]]", "Make the changes that a diff describes.")
	d.FailureStatus(statusTrouble)
	d.Note("There is no terminal, so each question gets its default answer. A file is replaced in one step, " +
		"and a name from the patch may not lead out of the working directory. " +
		"The status is 1 if a hunk failed, and 2 after any worse error.")
	d.Note("A hunk of diff -C0 that only deletes lines is applied, where GNU patch 2.7 calls it mangled.")
	d.Flag("-p, --strip=NUM", "take NUM leading directories off each name, not all").Func(setCount(&c.strip, "strip count"))
	d.Flag("-F, --fuzz=NUM", "disregard up to NUM (2) lines of context").Func(setCount(&c.maxFuzz, "fuzz factor"))
	d.Flag("-l, --ignore-whitespace", "let any blanks match any others").On(&c.loose)
	command.Set(d.Flag("-u, --unified", "read only unified hunks"), &c.parsing.Format, patchfile.Unified)
	command.Set(d.Flag("-c, --context", "read only context hunks"), &c.parsing.Format, patchfile.Context)
	command.Set(d.Flag("-n, --normal", "read only traditional hunks"), &c.parsing.Format, patchfile.Normal)
	d.Flag("--binary", "keep the carriage returns of a patch with CRLF").On(&c.parsing.KeepCR)
	d.Flag("-R, --reverse", "undo the patch").On(&c.reverse)
	d.Flag("-N, --forward", "skip a patch that seems to be applied already").On(&c.forward)
	d.Flag("-t, --batch", "undo such a patch").On(&c.batch)
	d.Flag("-f, --force", "apply such a patch all the same").On(&c.force)
	d.Flag("-i, --input=PATCH", "read PATCH, not standard input").String(&c.input)
	d.Flag("-o, --output=FILE", "write all results to FILE").String(&c.output)
	d.Flag("-d, --directory=DIR", "work in DIR").String(&c.dir)
	d.Flag("-r, --reject-file=FILE", "write failed hunks to FILE, or with - nowhere").String(&c.rejectName)
	d.Flag("--reject-format=FORMAT", "write them as unified or context hunks").Func(func(value string) error {
		i, err := command.Choose("--reject-format", value, "unified", "context")
		c.rejectFormat = patchfile.Unified + patchfile.Format(i)
		return err
	})
	d.Flag("-E, --remove-empty-files", "remove a file that ends up empty").On(&c.removeEmpty)
	d.Flag("--read-only=ACTION", "warn of a read-only file, ignore that, or fail").Func(func(value string) error {
		i, err := command.Choose("--read-only", value, "warn", "ignore", "fail")
		c.readOnly = readOnlyAction(i)
		return err
	})
	c.backups.declare(d)
	d.Flag("--dry-run", "say what would happen, and change nothing").On(&c.dryRun)
	d.Flag("-s, --quiet, --silent", "speak only of failures").On(&c.silent).Off(&c.verbose)
	d.Flag("--verbose", "speak of every step").On(&c.verbose).Off(&c.silent)
	d.Flag("-g, --get=NUM", "0 alone: never check files out of RCS").Func(func(value string) error {
		if value != "0" {
			return command.Unsupported("checking files out", "use -g0")
		}
		return nil
	})
	d.Flag("-e, --ed", "").Unsupported("make the patch with diff -u")
	d.Flag("-D, --ifdef=NAME", "").Unsupported("patch a copy, then run diff -D NAME")
	d.Flag("--merge[=STYLE]", "").Unsupported("leave it out, and read the .rej files")
	d.Flag("-T, -Z, --set-time, --set-utc", "").Unsupported("set the times with touch -d")
	d.Flag("--posix", "").Unsupported("use --no-backup-if-mismatch, and name the file")
	d.Flag("--quoting-style=WORD", "").Unsupported("leave it out")
	d.Flag("--follow-symlinks", "").Unsupported("name the link's target as FILE")
	declareVersion(d, &c.version)
}

// fatalf words an error that ends patch.
func fatalf(format string, args ...any) error { return fmt.Errorf("**** "+format, args...) }

func setCount(target *int, what string) func(string) error {
	return func(value string) (err error) {
		if *target, err = strconv.Atoi(value); err != nil {
			return fatalf("%s %s is not a number", what, shellQuote(value))
		} else if *target < 0 {
			return fatalf("%s %s is negative", what, value)
		}
		return nil
	}
}

func (c *patchCommand) Run(p *command.Proc) error {
	if c.version {
		return printVersion(p)
	}
	if len(p.Args) > 2 {
		return usageError(p.Name, shellQuote(p.Args[2])+": extra operand")
	}
	if c.dir != "" {
		if err := p.Chdir(c.dir); err != nil {
			return fatalf("Can't change to directory %s : %w", shellQuote(c.dir), err)
		}
	}
	s := patcher{patchCommand: c, p: p, disk: newDisk(p, &c.backups), messages: p.Out}
	if len(p.Args) > 0 {
		s.operand, c.parsing.Nameless = p.Args[0], true
	}
	if len(p.Args) > 1 {
		c.input = p.Args[1]
	}
	if c.output == "-" {
		s.messages = p.NewWriter(abi.Stderr)
	}
	defer s.messages.Flush()
	data, err := readInput(p, cmp.Or(c.input, "-"))
	if err != nil {
		return fatalf("Can't open patch file %s : %w", shellQuote(c.input), err)
	}
	err = s.applyAll(data)
	return cmp.Or(s.finish(), err)
}

// patcher is one run of patch.
type patcher struct {
	*patchCommand
	p        *command.Proc
	disk     *disk
	messages *command.Writer
	operand  string // the file to patch, whatever the patch says
	// collected holds all the results, under -o.
	collected []byte
}

// say prints a message. tell does so unless patch is silent, and chat only if it is verbose.
func (s *patcher) say(format string, args ...any) { s.messages.Printf(format, args...) }

func (s *patcher) tell(format string, args ...any) {
	if !s.silent {
		s.say(format, args...)
	}
}

func (s *patcher) chat(format string, args ...any) {
	if s.verbose {
		s.say(format, args...)
	}
}

func (s *patcher) applyAll(data []byte) error {
	patch, syntaxErr := patchfile.Parse(data, s.parsing)
	for i, file := range patch.Files {
		if i == 0 {
			s.chat("Hmm...  Looks like %s to me...\n", formatName(file))
		} else {
			s.chat("Hmm...  The next patch looks like %s to me...\n", formatName(file))
		}
		job := newFileJob(s, file)
		if i == len(patch.Files)-1 {
			job.damage, job.cutShort = syntaxErr, patch.Unterminated && len(patch.Trailer) == 0
		}
		if err := job.run(); err != nil {
			return err
		}
	}
	if patch.Unterminated && (len(patch.Trailer) > 0 || len(patch.Files) == 0) {
		s.say(endsMidLine)
	}
	switch {
	case len(patch.Files) == 0 && len(data) > 0:
		s.chat("Hmm...  I can't seem to find a patch in there anywhere.\n")
		return garbageError(data)
	case len(patch.Trailer) > 0:
		s.chat("Hmm...  Ignoring the trailing garbage.\n")
	}
	s.chat("done\n")
	return nil
}

const endsMidLine = "patch unexpectedly ends in middle of line\n"

// garbageError is the error for input without a hunk, which may be an ed script.
func garbageError(data []byte) error {
	first, _, _ := strings.Cut(string(data[:min(len(data), 32)]), "\n")
	if letter := strings.TrimLeft(first, "0123456789,"); letter != first && len(letter) == 1 && strings.ContainsAny(letter, "acd") {
		return command.Unsupported("an ed script", "make the patch with diff -u")
	}
	return errors.New("**** Only garbage was found in the patch input.")
}

func formatName(f *patchfile.File) string {
	switch {
	case f.Binary:
		return "a git binary diff"
	case f.Format == patchfile.Context:
		return "a new-style context diff"
	case f.Format == patchfile.Normal:
		return "a normal diff"
	}
	return "a unified diff"
}

// finish writes what is still held back.
func (s *patcher) finish() error {
	switch {
	case s.output == "-":
		s.p.Out.Write(s.collected)
	case s.output != "" && !s.dryRun:
		out, err := s.p.OpenWriter(s.output, abi.OpenReplace)
		if err == nil {
			out.Write(s.collected)
			err = out.Close()
		}
		if err != nil {
			return fatalf("Can't create file %s : %w", shellQuote(s.output), err)
		}
	}
	return s.disk.flush()
}
