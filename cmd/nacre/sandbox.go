package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// sandboxFlags are the flags that describe a Shell.
type sandboxFlags struct {
	root       string
	profile    string
	allow      []string
	policyFile string
	auditFile  string
	timeout    timeoutFlag
}

func (f *sandboxFlags) declare(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.root, "root", ".", "the workspace `DIR`, mounted at its own absolute path")
	flags.StringVar(&f.profile, "profile", "", "what becomes of writes to the workspace, by `NAME`: read-only (default), overlay or write")
	flags.StringArrayVar(&f.allow, "allow", nil, "allow the host `PROGRAM`, a name or an absolute path, with any arguments; may repeat")
	flags.StringVar(&f.policyFile, "policy", "", "read the policy from this YAML `FILE`, nacre's or Auggy's; the other flags override it")
	flags.Var(&f.timeout, "timeout", "stop a run after this `TIME`, such as 30s or 5m (default 60s)")
}

// declareAudit is for the subcommands that run something.
func (f *sandboxFlags) declareAudit(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.auditFile, "audit", "", "append a line of JSON for each command to this `FILE`")
}

// shellConfig returns the Shell that the flags describe.
func (f *sandboxFlags) shellConfig() (interp.ShellConfig, error) {
	shell, _, err := f.configs()
	return shell, err
}

// configs returns that Shell, and what the policy file says of the tools.
func (f *sandboxFlags) configs() (interp.ShellConfig, tool.Config, error) {
	p, tools, err := f.policy()
	if err != nil {
		return interp.ShellConfig{}, tools, err
	}
	root, source := f.root, "--root"
	if root == "." && tools.Dir != "" {
		root, source, tools.Dir = tools.Dir, "workingDir", ""
	}
	hostDir, err := filepath.Abs(root)
	if err == nil {
		hostDir, err = filepath.EvalSymlinks(hostDir)
	}
	if info, statErr := os.Stat(hostDir); err == nil && statErr == nil && !info.IsDir() {
		err = errors.New("not a directory")
	}
	if err != nil {
		return interp.ShellConfig{}, tools, fmt.Errorf("%s %q: %w; name a directory that exists", source, root, cause(err))
	}
	dir := sandboxPath(hostDir)
	return interp.ShellConfig{Mounts: []vfs.Mount{{Path: dir, HostDir: hostDir}}, Dir: dir, Policy: p}, tools, nil
}

func (f *sandboxFlags) policy() (p policy.Policy, tools tool.Config, err error) {
	if f.policyFile != "" {
		text, err := os.ReadFile(f.policyFile)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%w; --policy takes the path of a YAML file", cause(err))
		}
		if err == nil {
			p, tools, err = tool.ParsePolicy(text)
		}
		if err != nil {
			return p, tools, fmt.Errorf("policy %s: %w", f.policyFile, cause(err))
		}
	}
	p.Profile = cmp.Or(policy.Profile(f.profile), p.Profile)
	p.Limits.Time = cmp.Or(time.Duration(f.timeout), p.Limits.Time)
	for _, program := range f.allow {
		rule := policy.HostRule{Program: program}
		if filepath.IsAbs(program) {
			rule = policy.HostRule{Program: filepath.Base(program), Path: program}
		}
		p.Host = append(p.Host, rule)
	}
	return p, tools, nil
}

// withShell calls use with a Shell of this configuration, and then closes everything.
func (f *sandboxFlags) withShell(ctx context.Context, std streams, config interp.ShellConfig, use func(*interp.Shell) error) error {
	return f.withEngine(ctx, std, func(engine *interp.Engine) error {
		shell, err := engine.NewShell(ctx, config)
		if err != nil {
			return err
		}
		return use(shell)
	})
}

// withEngine calls use with an Engine that keeps the audit log, and then closes both.
func (f *sandboxFlags) withEngine(ctx context.Context, std streams, use func(*interp.Engine) error) (err error) {
	var audit func(interp.Event)
	if f.auditFile != "" {
		log, openErr := openAuditLog(f.auditFile)
		if openErr != nil {
			return openErr
		}
		defer func() { err = cmp.Or(log.close(), err) }()
		audit = log.record
	}
	engine, err := newEngine(ctx, std, audit)
	if err != nil {
		return err
	}
	defer engine.Close()
	return use(engine)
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

// newEngine returns an Engine that shows its first compilation if std.err is a terminal.
func newEngine(ctx context.Context, std streams, audit func(interp.Event)) (*interp.Engine, error) {
	config := interp.EngineConfig{Audit: audit}
	if f, ok := std.err.(*os.File); ok && isTerminal(f) {
		config.OnCompile = (&progress{out: f}).update
	}
	return interp.NewEngine(ctx, config)
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }
