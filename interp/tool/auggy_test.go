package tool_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/policy"
)

func parseAuggy(t *testing.T, keys string) (policy.Policy, tool.Config) {
	t.Helper()
	p, config, err := tool.ParsePolicy([]byte("type: bash\nconfig: {" + keys + "}"))
	noError(t, err)
	return p, config
}

// auggyRig drops the file's host rules, so that nothing that these tests send can start a process.
func auggyRig(t *testing.T, keys string, trust tool.Trust) rig {
	t.Helper()
	p, config := parseAuggy(t, keys)
	p.Host, config.Trust = nil, trust
	return newRig(t, config, interp.ShellConfig{Policy: p})
}

func TestAuggyExecMode(t *testing.T) {
	for _, risk := range []string{"restricted", "standard"} {
		r := auggyRig(t, "risk: "+risk+", allowedCommands: [echo, pwd], blockedCommands: [echo secret]", "")
		match(t, "tools", r.names(), "shell_exec")
		match(t, "timeout", r.Tools()[0].Description, "‹.*›killed after 30s.")
		r.expect("shell_exec", command("pwd"), `{"stdout":"/workspace\n","stderr":"","exitCode":0,"durationMs":‹\d+›,"truncated":false,"command":"pwd"}`)
		r.expect("shell_exec", `{"command":"echo","args":["a|b; $(x)","it's \\ >f\n",""]}`, `{"stdout":"a|b; $(x) it's \\ >f\n \n",‹.*›`)
		for _, name := range []string{"printf", "echo a", "echo; pwd", "/bin/echo", "cd"} {
			r.fails("shell_exec", command(name), `{"error":"‹.*›Allowed: echo, pwd","command":"`+name+`"}`)
		}
		r.fails("shell_exec", `{"command":"echo","args":["secret"]}`, `{"error":"Command blocked: ‹.*›Allowed: echo, pwd","command":"echo"}`)
	}
}

func TestAuggyShellMode(t *testing.T) {
	t.Setenv("TERM", "vt100")
	t.Setenv("SECRET", "s")
	r := auggyRig(t, "risk: standard, workingDir: sub, env: {A: b}, maxOutputBytes: 20, blockedCommands: [wget]", "")
	r.expect("shell_exec", command("x=1; cat f | tr a-z A-Z >g; cd /"), `{"stdout":"",‹.*›`)
	r.expect("shell_exec", `{"command":"cat g; echo $x $A $TERM $SECRET","args":["$A"]}`, `{"stdout":"IN SUB\nb vt100 $A\n",‹.*›`)
	r.expect("shell_exec", command("printf %030d 0; exit 2"),
		`{"stdout":"00000000000000000000\n[truncated at 20 bytes]","stderr":"","exitCode":2,‹.*›"truncated":true,‹.*›`)
	for _, script := range []string{"shutdown -h now", "echo a; reboot", "sudo halt", "init 0", "init 6", "wget u", "mkfs x"} {
		r.fails("shell_exec", command(script), `{"error":"Command blocked: ‹.*›","command":"`+script+`"}`)
	}
	for _, script := range []string{"echo a #", "echo a;", "echo '", `echo \\`, `cat <<E\na`} {
		r.fails("shell_exec", `{"command":"`+script+`","args":["\necho parsed #"]}`, `{"error":"args cannot follow‹.*›`)
	}
	r.expect("shell_exec", command("echo reboot"), `{"stdout":"reboot\n",‹.*›`)
	for keys, want := range map[string]string{"risk: unrestricted": "s", "risk: standard, inheritEnv: true": "s", "risk: unrestricted, inheritEnv: false": ""} {
		auggyRig(t, keys, "").expect("shell_exec", command("echo $SECRET"), `{"stdout":"`+want+`\n",‹.*›`)
	}
	auggyRig(t, "risk: standard", "").expect("shell_exec", command("seq 100000"), `‹.*›[truncated at 262144 bytes]"‹.*›`)
	auggyRig(t, "risk: standard, timeout: 50", "").fails("shell_exec", command("sleep 100"), `{"error":"Command timed out after 50ms‹.*›outcome is unknown‹.*›`)
}

func TestAuggyScripts(t *testing.T) {
	const scripts = "scripts: [{name: count, description: Counts., command: 'cat f | wc -l', workingDir: sub}, {name: slow, command: sleep 100, timeout: 50}]"
	match(t, "tools", auggyRig(t, "allowedCommands: [ls], "+scripts, "").names(), "shell_exec run_script")
	match(t, "tools", auggyRig(t, "risk: scripts-only, "+scripts, tool.TrustAgent).names(), "")
	r := auggyRig(t, "risk: scripts-only, "+scripts, "")
	match(t, "tools", r.names()+r.Tools()[0].Description, "run_script‹.*›\n- count: Counts.\n- slow")
	r.expect("run_script", `{"name":"count"}`, `{"stdout":"1\n","stderr":"","exitCode":0,"durationMs":‹\d+›,"truncated":false,"script":"count"}`)
	r.fails("run_script", `{"name":"slow"}`, `{"error":"Command timed out after 50ms‹.*›`)
	r.fails("run_script", `{"name":"x"}`, `{"error":"‹.*›Allowed: count, slow","script":"x"}`)
}

func TestAuggyTurnsAndTrust(t *testing.T) {
	for keys, limit := range map[string]int{"": 10, "maxToolCallsPerTurn: 2": 2} {
		r := auggyRig(t, "allowedCommands: [pwd], "+keys, "")
		for _, turn := range []string{"a", "b", ""} {
			for i := range limit + 1 {
				result := r.do(t.Context(), tool.Call{Name: "shell_exec", Input: []byte(command("pwd")), Turn: turn})
				if result.IsError != (i == limit && turn != "") {
					t.Errorf("call %d of turn %q: %s", i+1, turn, result.Text)
				}
			}
		}
	}
	const levels = "allowedCommands: [pwd], perTrustLevel: {public: {neverExpose: [shell_exec]}, agent: {requiresHumanApproval: [shell_exec]}}"
	match(t, "tools", auggyRig(t, levels, tool.TrustPublic).names(), "")
	match(t, "tools of a level that is left out", auggyRig(t, "allowedCommands: [pwd], perTrustLevel: {agent: {}}", tool.TrustPublic).names(), "")
	auggyRig(t, levels, tool.TrustAgent).fails("shell_exec", command("pwd"), `{"error":"‹.*›nobody to ask‹.*›","command":"pwd"}`)
	auggyRig(t, levels, tool.TrustCreator).expect("shell_exec", command("pwd"), `{"stdout"‹.*›`)
}

func TestAnAuggyFileNeedsItsType(t *testing.T) {
	if _, _, err := tool.ParsePolicy([]byte("config: {risk: standard}")); err == nil || !strings.Contains(err.Error(), "type: bash") {
		t.Errorf("got %v", err)
	}
}

func TestAuggyFile(t *testing.T) {
	for keys, want := range map[string]string{
		"allowedCommands: [echo, ls, cat, pwd, date]":          "read-only",
		"allowedCommands: [ls, make]":                          "read-only make:false",
		"risk: standard, allowedCommands: [make]":              "write make:true",
		"risk: standard":                                       "write *:true",
		"risk: unrestricted":                                   "write *:true",
		"risk: scripts-only, scripts: [{name: a, command: b}]": "write *:false",
	} {
		p, _ := parseAuggy(t, keys)
		got := string(p.Profile)
		for _, rule := range p.Host {
			got += fmt.Sprintf(" %s:%v", rule.Program, rule.Network)
		}
		match(t, keys, got, want)
	}
	for keys, want := range map[string]string{
		"": "allowedCommands has no command", "risk: standard, allowedCommands: []": "allowedCommands has no command",
		"risk: scripts-only": "needs scripts", "risk: high": `line 2: unknown risk "high"`, "allowedCommand: [ls]": `did you mean "allowedCommands"`,
		"allowedCommands: ['*']": "not a command's name", "timeout: 0": "positive", "perTrustLevel: {agent: {neverExpose: [bash]}}": "unknown tool",
	} {
		if _, _, err := tool.ParsePolicy([]byte("type: bash\nconfig: {" + keys + "}")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", keys, err)
		}
	}
}
