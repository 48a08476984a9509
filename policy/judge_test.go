package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/policy"
)

func ExamplePolicy_Judge() {
	p := policy.Policy{Host: []policy.HostRule{{Program: "git", Subcommands: []string{"commit"}, Flags: []string{"-m MESSAGE"}}}}
	for _, args := range [][]string{{"git", "log"}, {"git", "commit", "-m", "Fix"}, {"git", "commit", "--amend"}} {
		decision := p.Judge(policy.Command{Args: args, Kind: policy.Builtin})
		fmt.Printf("host: %v, refusal: %q\n", decision.Rule != nil, decision.Refusal)
	}
	// Output:
	// host: false, refusal: ""
	// host: true, refusal: ""
	// host: false, refusal: "\"--amend\" is not among the allowed flags: -m MESSAGE"
}

// outcome judges a line of words, of which those with "=" at the start are exported variables.
func outcome(p *policy.Policy, line string) string {
	c := policy.Command{Args: strings.Fields(line), Dir: "/workspace"}
	for strings.HasSuffix(c.Args[0], "=") {
		c.Exported, c.Args = append(c.Exported, strings.TrimSuffix(c.Args[0], "=")), c.Args[1:]
	}
	switch c.Args[0] {
	case "cd", "eval":
		c.Kind = policy.ShellCommand
	case "ls", "git", "rm", "uniq", "bash":
		c.Kind = policy.Builtin
	}
	switch v := p.Judge(c); {
	case v.Accident:
		return "accident"
	case v.Refusal != "":
		return "refused"
	case v.Rule != nil:
		return "host"
	}
	return "inside"
}

func expectOutcomes(t *testing.T, p policy.Policy, lines map[string][]string) {
	t.Helper()
	if err := p.Validate(); err != nil {
		t.Fatal(err)
	}
	for want, list := range lines {
		for _, line := range list {
			if got := outcome(&p, line); got != want {
				t.Errorf("%s: %s, want %s", line, got, want)
			}
		}
	}
}

func TestHostRules(t *testing.T) {
	expectOutcomes(t, policy.Policy{Host: []policy.HostRule{
		{Program: "git", Subcommands: []string{"commit", "stash push"}, Flags: []string{"-a", "-q", "-m TEXT", "--message=TEXT", "--"}},
		{Program: "go", Flags: []string{"-e X", "-v", "-run X"}, Vars: []string{"GOOS", "MY_*"}},
		{Program: "uniq", Flags: []string{"-c"}, MaxOperands: new(1)},
		{Program: "python3"},
	}}, map[string][]string{
		"host": {
			"git commit -aqm text", "git commit -mtext", "git commit --message text", "git commit --message=-x", "git commit -- --file",
			"git stash push", "go test -run X -v", "go test -run=X", "GOOS= MY_FLAG= go build", "uniq -c in", "DEBUG= python3 -c x",
			"LESSON= MAKE_DOCS= python3",
		},
		"inside": {"git log", "git stash", "git -c a=b commit", "git commitx", "uniq in out", "uniq -d in", "ls", "node", "cd /"},
		"refused": {
			"git commit -aF f", "git commit --mess=x", "git commit -q=1", "git commit -m --amend", "GIT_DIR= git commit",
			"go test -exec sh", "go test -vrun", "go test --run X", "go test -- x", "DEBUG= go build",
			"PATH= python3", "LD_PRELOAD= python3", "MANPAGER= python3", "MAKEFLAGS= python3", "LESSOPEN= python3",
			"CGO_CFLAGS_ALLOW= python3", "/workspace/python3",
		},
	})
}

func TestAnyProgram(t *testing.T) {
	expectOutcomes(t, policy.Policy{Host: []policy.HostRule{{Program: "*"}, {Program: "npm", Subcommands: []string{"test"}}}}, map[string][]string{
		"host": {"node", "/workspace/a.out", "npm test"}, "inside": {"ls", "git commit"}, "refused": {"npm publish"},
	})
}

func TestAllowAndDeny(t *testing.T) {
	expectOutcomes(t, policy.Policy{Allow: []string{"ls", "git log"}}, map[string][]string{
		"inside": {"ls -l", "git log -1", "cd x"}, "refused": {"git logs", "git", "git -C x log", "rm x", "/workspace/ls"},
	})
	expectOutcomes(t, policy.Policy{Deny: []string{"rm", "git push", "eval"}, Host: []policy.HostRule{{Program: "*"}}}, map[string][]string{
		"inside": {"git log", "ls rm"}, "refused": {"rm x", "/opt/rm x", "git -C x push", "eval x"},
	})
	expectOutcomes(t, policy.Policy{SingleCommand: true}, map[string][]string{"inside": {"ls", "cd x"}, "refused": {"bash -c x", "eval x"}})
	expectOutcomes(t, policy.Policy{SingleCommand: true, Allow: []string{"ls"}}, map[string][]string{"inside": {"ls"}, "refused": {"cd x"}})
}

// These commands are only judged: nothing here runs one.
func TestAccidentGuard(t *testing.T) {
	accidents := []string{
		"rm -rf /", "rm -fr //", "rm -R -f /.", "rm --recur /*", "rm / -r", "rm -r ..", "rm -rf /bin /usr", "/bin/rm -rf -- /",
		"sudo -u root rm -rf /", "rm --no-preserve-root x", "mkfs.ext4 x", "mkfs -t ext4 x", "dd if=x of=/dev/sda", "dd of=/dev/tty",
		"dd if=/dev/nvme0n1 of=x", "cat /dev/sda1", "tee /etc/hosts", "cp x ../etc/x", "mv /boot/x y", "sed -i s/a/b/ /etc/x", "rm /etc/passwd",
		"cp -t /etc x", "install --target-directory=/boot x", "touch -r x /etc/x",
		"curl -X POST u", "curl -sXput u", "curl --request=DELETE u", "curl -d a=b u", "curl --data-raw x u", "curl -F f u", "curl -o -f -d x u",
	}
	expectOutcomes(t, policy.Policy{}, map[string][]string{"accident": accidents, "inside": {
		"rm -rf /tmp/x", "rm -rf .", "rm /", "echo rm -rf /", "echo /dev/sda", "dd if=/dev/zero of=/dev/null", "dd of=/tmp/x", "cp /etc/hosts x",
		"tee /etcetera", "sed /etc/d f", "curl u", "curl -X GET u", "curl -fsS -X POST u", "curl --fail-with-body -d x u", "curl -G -d q u", "curl -H -d u",
		"cp -at . /etc/hosts /etc/group", "touch -r /etc/hosts x", "git grep /dev/sda", "ls /dev/disk", "test -b /dev/sda",
	}})
	for _, line := range accidents {
		if outcome(&policy.Policy{NoAccidentGuard: true}, line) == "accident" {
			t.Errorf("%s: refused with the guard off", line)
		}
	}
}

func TestAnEmptyCommandIsRefused(t *testing.T) {
	if (policy.Policy{}).Judge(policy.Command{}).Refusal == "" {
		t.Error("it was let through")
	}
}

func TestAnOpenRuleTakesItsProgramsOwnSettings(t *testing.T) {
	expectOutcomes(t, policy.Policy{Host: []policy.HostRule{
		{Program: "python3"}, {Program: "make"}, {Program: "go", Subcommands: []string{"vet"}},
		{Program: "node", Flags: []string{"--check"}}, {Program: "perl", Ask: true}, {Program: "pytest", Vars: []string{"CI"}},
	}}, map[string][]string{
		"host": {"PYTHONPATH= python3 x.py"},
		"refused": {
			"LD_PRELOAD= python3", "NODE_OPTIONS= python3", "PYTHONPATH= make", "GOFLAGS= go vet",
			"NODE_OPTIONS= node --check", "PERL5LIB= perl", "PYTHONPATH= pytest",
		},
	})
}
