package tool_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/policy"
)

func TestNacreDialect(t *testing.T) {
	r := plainRig(t, tool.Config{})
	match(t, "fields", r.fields(), "command cwd env timeout background")
	result := r.expect("bash", command("x=1; cd sub; echo a; echo b >&2; grep -q z f"), "a\nb\n[exit code 1]")
	if match(t, "JSON", string(result.JSON), `{"output":"a\nb\n","exit_code":1}`); result.IsError {
		t.Error("an ordinary status is an error")
	}
	r.expect("bash", `{"command":"echo $x $PWD $v","cwd":"..","env":{"v":"$(x)"}}`, "1 /workspace $(x)\n[exit code 0]")
	r.expect("bash", command(`printf 'a\351\0é'`), `a\xe9\x00é`+"\n[exit code 0]")
	r.expect("bash", command("nope 2>/dev/null | wc -l"), "0\nnacre: nope: neither a builtin ‹[^\n]*›\n[exit code 0]")
	r.fails("bash", command("nope"), "bash: line 1: nope: command not found\nnacre: nope: ‹[^\n]*›\n[exit code 127]")
	r.fails("bash", `{"command":"sleep 100","timeout":0.05}`, "nacre: timed out after 50ms; give a longer timeout‹.*›\n[exit code 124]")
	r.cancelled("bash", command("echo a; sleep 100"), "a\nnacre: cancelled\n[exit code 130]")
	for input, want := range map[string]string{
		``: "command is required‹.*›", `{`: "the input is not valid JSON‹.*›", `[]`: "the input is not an object‹.*›",
		`{"cmd":"ls"}`: `unknown field "cmd"; the fields are command, cwd, env, timeout, background`, `{"command":1}`: "command: expected a string, not number",
		`{"command":":","timeout":-1}`: "timeout is negative‹.*›",
	} {
		r.fails("bash", input, want)
	}

	result = r.expect("bash", command("seq 100000"),
		"1\n2\n‹.*›\n2679\n[… 551.1KB cut from lines 2680-97953 of 100000; use grep or sed -n on artifact://0 …]\n97954\n‹.*›\n100000\n[exit code 0]")
	match(t, "JSON", string(result.JSON), `‹.*›"truncated":true,"artifact":"artifact://0"}`)
	r.expect("bash", command("sed -n 50000p artifact://0"), "50000\n[exit code 0]")

	r.expect("bash", `{"command":"echo $x","background":true}`, `Running in the background as bg_1. ‹.*›{"poll":["bg_1"]}.`)
	r.expect("job", `{"poll":["bg_1"]}`, "bg_1 completed (‹.*›): echo $x\n1\n[exit code 0]")
}

func TestOperatorsLimitsCapEveryDialect(t *testing.T) {
	for _, c := range []struct {
		dialect              tool.Dialect
		slow, late, big, cut string
	}{
		{tool.Nacre, `{"command":"sleep 100","timeout":99}`, "after 50ms, which is the operator's", command("seq 999"), "cut from lines 20-"},
		{tool.GJC, `{"command":"sleep 100","timeout":99}`, "clamped to 0.05 seconds", command("seq 999"), "(100B limit)"},
		{tool.Skill, `{"command":"sleep 100","timeout":99999}`, "(50ms)", command("seq 999"), `36\n3\n[Output truncated`},
		{tool.Otto, `{"cmd":"sleep 100","timeout":0}`, "after 50ms", `{"cmd":"seq 999","maxOutputBytes":0}`, `"stdoutShownBytes":100`},
		{tool.Auggy, command("sleep 100"), "after 50ms", command("seq 999"), "[truncated at 100 bytes]"},
	} {
		under := func(l policy.Limits) rig {
			return newRig(t, tool.Config{Dialect: c.dialect}, interp.ShellConfig{Policy: policy.Policy{Limits: l}})
		}
		r := under(policy.Limits{Time: 50 * time.Millisecond})
		name := r.Tools()[0].Name
		r.fails(name, c.slow, "‹.*›"+c.late+"‹.*›")
		r = under(policy.Limits{Output: 100, Discard: 1 << 20})
		r.expect(name, c.big, "‹.*›"+c.cut+"‹.*›")
		r.expect(name, command("yes"), "‹.*›too much output‹.*›")
		r.expect(name, command("kill -9 $$"), "‹.*›137‹.*›")
	}
}

func TestDescriptionsFollowThePolicy(t *testing.T) {
	host := []policy.HostRule{{Program: "go", Subcommands: []string{"test"}, Network: true}}
	for _, c := range []struct {
		config      tool.Config
		policy      policy.Policy
		fields      string
		has, hasNot []string
		annotations tool.Annotations
	}{
		{
			fields: "command cwd env timeout", annotations: tool.Annotations{ReadOnly: true}, hasNot: []string{"async"},
			has: []string{"/workspace. Writes to it fail", "out of reach", " grep ", "no network", "artifact://", "cwd", "2>&1", "head"},
		},
		{
			config: tool.Config{Async: true, NoArtifacts: true}, policy: policy.Policy{Profile: policy.Write, Host: host, Deny: []string{"git push"}},
			fields: "command cwd env timeout pty async", annotations: tool.Annotations{Destructive: true, OpenWorld: true},
			has: []string{"go (only test; with the network)", "async", "do not sleep", "Refused: git push"}, hasNot: []string{"artifact", "out of reach"},
		},
		{
			policy: policy.Policy{Profile: policy.Overlay, Host: []policy.HostRule{{Program: "go"}}},
			fields: "command cwd env timeout pty", annotations: tool.Annotations{Destructive: true, OpenWorld: true},
			has: []string{"real files do not change", "host are refused", "No others run", "not grant the network", "git only reads"},
		},
		{
			config: tool.Config{Restrict: &tool.Restriction{ReadOnly: true}}, policy: policy.Policy{Profile: policy.Write, Host: host},
			fields: "command cwd timeout", annotations: tool.Annotations{ReadOnly: true},
			has: []string{"grep, rg, tree, ls, pwd, wc, du, file, stat", "one plain command"}, hasNot: []string{"2>&1", " sed "},
		},
		{
			policy: policy.Policy{Profile: policy.Overlay, Allow: []string{"git log"}},
			fields: "command cwd env timeout", has: []string{"overlay", "run: git log."},
		},
	} {
		c.config.Dialect = tool.GJC
		r := newRig(t, c.config, interp.ShellConfig{Policy: c.policy})
		match(t, "fields", r.fields(), c.fields)
		bash := r.Tools()[0]
		for i, part := range append(c.has, c.hasNot...) {
			if strings.Contains(bash.Description, part) != (i < len(c.has)) {
				t.Errorf("wrong about %q:\n%s", part, bash.Description)
			}
		}
		if bash.Annotations != c.annotations {
			t.Errorf("%+v: annotations %+v", c.policy, bash.Annotations)
		}
	}
}

func TestTrustAndApproval(t *testing.T) {
	r := plainRig(t, tool.Config{Trust: tool.TrustPublic})
	if _, err := r.Call(t.Context(), tool.Call{Name: "bash", Input: []byte(command(":"))}); !errors.Is(err, tool.ErrUnknownTool) || r.names() != "" {
		t.Errorf("a hidden tool: %v, and listed are %q", err, r.names())
	}
	config := tool.Config{Trust: tool.TrustAgent, Access: map[tool.Trust]tool.Access{tool.TrustAgent: {Hidden: []string{"job"}, NeedApproval: []string{"bash"}}}}
	r = plainRig(t, config)
	match(t, "tools", r.names(), "bash")
	r.fails("bash", command("echo a"), "‹.*›nobody to ask‹.*›")
	config.Approve = func(_ context.Context, call tool.Call) bool { return strings.Contains(string(call.Input), "echo a") }
	r = plainRig(t, config)
	r.expect("bash", command("echo a"), "a\n[exit code 0]")
	r.fails("bash", command("echo b"), "the call was not approved‹.*›")
}

func TestJobIgnoresLaterCalls(t *testing.T) {
	r := plainRig(t, tool.Config{})
	// The function makes the accident guard parse the long script, which delays its start.
	slow := strings.Repeat("f() { : | :; }\n", 2000)
	r.expect("bash", strings.Replace(command(slow+"pwd"), "{", `{"background":true,`, 1), "Running‹.*›")
	r.expect("bash", command("cd sub"), "[exit code 0]")
	r.expect("job", `{"poll":["bg_1"]}`, "bg_1 completed ‹[^\n]*›\n/workspace\n[exit code 0]")
}

func TestCloseEndsJobs(t *testing.T) {
	r := plainRig(t, tool.Config{})
	r.expect("bash", `{"command":"sleep 1000","background":true}`, "Running‹.*›")
	r.Close()
	if _, err := r.Call(t.Context(), tool.Call{Name: "job"}); !errors.Is(err, interp.ErrClosed) || r.Jobs()[0].Status != tool.JobCancelled {
		t.Errorf("after Close: %v, %v", err, r.Jobs())
	}
}

func TestBadConfig(t *testing.T) {
	shell := must(engine.NewShell(t.Context(), interp.ShellConfig{}))
	defer shell.Close()
	for _, config := range []tool.Config{
		{Dialect: "zsh"}, {Trust: "admin"}, {TailBytes: -1}, {Schemes: map[string]string{"a": "relative"}},
		{Schemes: map[string]string{"artifact": "/tmp"}}, {Scripts: []tool.Script{{Name: "a"}}},
		{Restrict: &tool.Restriction{}}, {Restrict: &tool.Restriction{Prefixes: []string{" "}}},
		{Access: map[tool.Trust]tool.Access{tool.TrustAgent: {Hidden: []string{"shell_exec"}}}},
		{Access: map[tool.Trust]tool.Access{tool.TrustCreator: {NeedApproval: []string{"Bash"}}}},
		{Dialect: tool.Otto, Restrict: &tool.Restriction{ReadOnly: true}},
	} {
		if _, err := tool.New(shell, config); err == nil {
			t.Errorf("accepted %+v", config)
		}
	}
}
