package interp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryWayOfWritingAReadOnlyWorkspaceFails(t *testing.T) {
	_, config := workspace(t, map[string]string{"f": "one\n", "d/g": "two\n"})
	shell := openShell(t, config)
	const survey = "find . -printf '%p %y %m %s %T@\n' | sort; cat f d/g"
	before := string(runScript(t, shell, survey).Stdout)
	expectOutput(t, shell, `cd /tmp; echo x >x; gzip -k x; tar cf x.tar x; ln -s /workspace/f link; cd /workspace`, "")
	for _, script := range []string{
		"echo x >f", "echo x >>f", "echo x >|f", ": <>f", "echo x &>new", "exec 3>new", "echo x >/tmp/link",
		"echo x >/tmp/../workspace/new", "echo x | tee f", "sed -i s/o/0/ f", "sed -n 'w new' f", "sort -o f f",
		"uniq f new", "find . -name f -delete", "find . -fprint new", "echo f | xargs rm", "rm -r d", "mv f new",
		"mv f /tmp/moved", "cp f new", "cp -r d e", "ln f new", "ln -s f new", "mkdir new", "touch f", "touch new",
		"chmod 600 f", "truncate -s0 f", "dd if=/dev/zero of=f count=1", "install f new", "split f", "mktemp -p .",
		`awk 'BEGIN { print 1 > "new" }'`, "gzip f", "tar xf /tmp/x.tar", "tar cf new f", "shuf -o new f",
		"diff -u f d/g | patch f",
	} {
		if r := runScript(t, shell, script); r.ExitCode == 0 || !strings.Contains(string(r.Stderr), "Read-only file system") {
			t.Errorf("%s: status %d, %q", script, r.ExitCode, r.Stderr)
		}
	}
	expectOutput(t, shell, survey, before)
	expectOutput(t, shell, "echo a >/tmp/a; echo b >~/b; echo c >/dev/null; cat /tmp/a ~/b", "a\nb\n")
}

func TestNothingOutsideTheMountsCanBeReached(t *testing.T) {
	outside, _ := workspace(t, map[string]string{"secret": "leaked\n"})
	dir, config := workspace(t, map[string]string{"d/f": "inside\n"})
	for name, target := range map[string]string{
		"absolute": outside, "relative": "../" + filepath.Base(outside), "root": "/",
		"within": "d/f", "within-absolute": "/workspace/d",
	} {
		noError(t, os.Symlink(target, filepath.Join(dir, name)))
	}
	shell := openShell(t, config)
	for _, path := range []string{
		outside + "/secret", "../" + filepath.Base(outside) + "/secret", "d/../../../.." + outside + "/secret",
		"absolute/secret", "relative/secret", "root" + outside + "/secret", "/etc/passwd", "/proc/self/environ",
	} {
		if r := runScript(t, shell, "cat '"+path+"'"); !strings.Contains(string(r.Stderr), "No such file or directory") {
			t.Errorf("%s: %q %q", path, r.Stdout, r.Stderr)
		}
	}
	expectOutput(t, shell, "cat within within-absolute/f", "inside\ninside\n")
}

func TestTheHostsEnvironmentIsNotVisible(t *testing.T) {
	t.Setenv("NACRE_TEST_SECRET", "leaked")
	_, config := workspace(t, nil)
	expectOutput(t, openShell(t, config), "env | cut -d= -f1 | grep -vx _ | sort | xargs; echo $HOME ${NACRE_TEST_SECRET-unset}",
		"HOME LANG PATH PWD SHELL SHLVL USER\n/home/agent unset\n")
}

func TestAHostFileIsReadAfreshInEachRun(t *testing.T) {
	dir, config := workspace(t, nil)
	shell := openShell(t, config)
	for _, data := range []string{"one\n", "two\n"} {
		noError(t, os.WriteFile(filepath.Join(dir, "f"), []byte(data), 0o644))
		expectOutput(t, shell, "cat f", data)
	}
}
