package files

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

func quote(name string) string { return command.Quote(name) }

// succeeded reports whether err is nil. If it is not, it prints "DOING 'PATH': ERROR".
func succeeded(p *command.Proc, err error, doing, path string) bool {
	if err != nil {
		p.Errorf("%s %s: %v", doing, quote(path), err)
	}
	return err == nil
}

// checkOperands gives the usual errors unless there are from least to most operands.
func checkOperands(p *command.Proc, least, most int) error {
	switch n := len(p.Args); {
	case n > most:
		return command.Usagef("extra operand %s", command.QuoteValue(p.Args[most]))
	case n >= least:
		return nil
	case n > 0:
		return command.Usagef("missing operand after %s", command.QuoteValue(p.Args[n-1]))
	}
	return command.Usagef("missing operand")
}

// needOperands is checkOperands with no upper bound.
func needOperands(p *command.Proc, least int) error { return checkOperands(p, least, len(p.Args)) }

func statOf(p *command.Proc, path string, follow bool) (abi.Stat, error) {
	if follow {
		return p.Stat(path)
	}
	return p.Lstat(path)
}

// checkDir returns nil if path leads to a directory.
func checkDir(p *command.Proc, path string) error {
	stat, err := p.Stat(path)
	if err == nil && !stat.Mode.IsDir() {
		return abi.ENOTDIR
	}
	return err
}

// declareFollow declares -H, -L and -P.
func declareFollow(d *command.Decl, follow *walk.Follow) {
	command.Set(d.Flag("-H", "follow the symbolic links that are operands"), follow, walk.FollowRoot)
	command.Set(d.Flag("-L", "follow every symbolic link"), follow, walk.FollowAll)
	command.Set(d.Flag("-P", "follow no symbolic link"), follow, walk.FollowNone)
}

// declareContext declares the options for SELinux, which do nothing on a system without it.
func declareContext(d *command.Decl) {
	d.Flag("-Z", "no effect: there are no security contexts")
	d.Flag("--context[=CONTEXT]", "the same")
}

// refusesRoot reports, with a message, whether path is the root directory.
func refusesRoot(p *command.Proc, path string, stat *abi.Stat) bool {
	if root, err := p.Stat("/"); err != nil || !root.SameFile(stat) {
		return false
	}
	name := quote(path)
	if strings.Trim(path, "/") != "" || path == "//" {
		name += " (same as '/')"
	}
	p.Errorf("it is dangerous to operate recursively on %s", name)
	p.Warn("use --no-preserve-root to override this failsafe")
	return true
}
