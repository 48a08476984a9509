package command

import (
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// Proc is a running command's one capability: its arguments, its streams and the kernel.
// Descriptors that it leaves open are closed when it ends.
type Proc struct {
	abi.Kernel

	// Name begins every message.
	Name string
	PID  abi.PID
	// Args are the operands.
	Args []string
	// DashDash is how many of Args stood before "--", or -1 if there was none.
	DashDash int
	Env      []string
	// Out is standard output. A write that fails ends the process, so none needs a check.
	Out *Writer
	// Status is the exit code if Run returns nil.
	Status int

	decl    *Decl
	scratch *scratch
	stdin   *Reader
}

// LookupEnv returns the value of an environment variable, and whether it is set.
func (p *Proc) LookupEnv(name string) (string, bool) {
	for _, pair := range p.Env {
		if len(pair) > len(name) && pair[len(name)] == '=' && pair[:len(name)] == name {
			return pair[len(name)+1:], true
		}
	}
	return "", false
}

// Getenv returns the value of an environment variable, or "".
func (p *Proc) Getenv(name string) string {
	value, _ := p.LookupEnv(name)
	return value
}

// UTF8 reports whether characters are UTF-8, as they are unless the locale is C or POSIX.
func (p *Proc) UTF8() bool {
	for _, name := range [...]string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if locale := p.Getenv(name); locale != "" {
			return locale != "C" && locale != "POSIX"
		}
	}
	return true
}

// WriteStderr writes text to standard error, after what is buffered for standard output.
func (p *Proc) WriteStderr(text string) {
	p.Out.Flush()
	// There is nowhere to report that a report failed.
	_, _ = p.Write(abi.Stderr, []byte(text))
}

// Warn prints a line on standard error, after the command's name.
func (p *Proc) Warn(message string) {
	p.WriteStderr(p.Name + ": " + strings.TrimSuffix(message, "\n") + "\n")
}

// Warnf is Warn with a format.
func (p *Proc) Warnf(format string, args ...any) { p.Warn(fmt.Sprintf(format, args...)) }

// Errorf is Warnf for a failure after which the command goes on: it also sets Status.
func (p *Proc) Errorf(format string, args ...any) {
	p.Warnf(format, args...)
	p.Status = p.decl.failureStatus
}

// Abort flushes standard output and ends the process from any depth.
func (p *Proc) Abort(status int) {
	p.Out.Flush()
	panic(abort(status))
}

// RunChild runs cmd to its end. The error is Spawn's; see [SpawnStatus].
func (p *Proc) RunChild(cmd *abi.Command) (abi.Status, error) {
	p.Out.Flush()
	cmd.Awaited = true
	pid, err := p.Spawn(cmd)
	if err != nil {
		return abi.Status{}, err
	}
	_, status, err := p.Wait(pid, 0)
	return status, err
}

// SpawnStatus returns the conventional exit code for a command that could not be started.
func SpawnStatus(err error) int {
	if err == abi.ENOENT {
		return abi.ExitNotFound
	}
	return abi.ExitRefused
}

// SpawnError words an error of Spawn or Exec as execve would give it. Only a shell says more.
func SpawnError(err error) error {
	if err == abi.EISDIR {
		return abi.EACCES
	}
	return err
}

// ReadFile returns all of a file.
func (p *Proc) ReadFile(path string) ([]byte, error) {
	r, err := p.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return r.ReadAll()
}
