package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// sandboxFlags are the flags that describe a Shell.
type sandboxFlags struct {
	root    string
	profile string
	timeout timeoutFlag
}

func (f *sandboxFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.root, "root", ".", "the workspace `DIR`, mounted at its own absolute path")
	flags.StringVar(&f.profile, "profile", "", "what becomes of writes to the workspace, by `NAME`: read-only (default), overlay or write")
	flags.Var(&f.timeout, "timeout", "stop a run after this `TIME`, such as 30s or 5m (default 60s)")
}

// shellConfig returns the Shell that the flags describe.
func (f *sandboxFlags) shellConfig() (interp.ShellConfig, error) {
	hostDir, err := filepath.Abs(f.root)
	if err == nil {
		hostDir, err = filepath.EvalSymlinks(hostDir)
	}
	if err != nil {
		return interp.ShellConfig{}, fmt.Errorf("--root %q: %w; name a directory that exists", f.root, cause(err))
	}
	dir := sandboxPath(hostDir)
	return interp.ShellConfig{
		Mounts: []vfs.Mount{{Path: dir, HostDir: hostDir}},
		Dir:    dir,
		Policy: policy.Policy{
			Profile: policy.Profile(f.profile),
			Limits:  policy.Limits{Time: time.Duration(f.timeout)},
		},
	}, nil
}

// sandboxPath spells an absolute host path as the sandbox does: without a drive, with slashes.
func sandboxPath(host string) string {
	return filepath.ToSlash(host[len(filepath.VolumeName(host)):])
}

// cause strips the operation and path from an error of package os.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

// timeoutFlag is a positive duration. A bare number counts seconds, as for timeout(1).
type timeoutFlag time.Duration

func (t *timeoutFlag) Type() string { return "duration" }

func (t *timeoutFlag) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeoutFlag) Set(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		return errors.New("give a positive time, such as 30s or 5m")
	}
	*t = timeoutFlag(d)
	return nil
}

// newEngine returns an Engine that shows its first compilation if std.err is a terminal.
func newEngine(ctx context.Context, std streams) (*interp.Engine, error) {
	var config interp.EngineConfig
	if f, ok := std.err.(*os.File); ok && isTerminal(f) {
		config.OnCompile = (&progress{out: f}).update
	}
	return interp.NewEngine(ctx, config)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
