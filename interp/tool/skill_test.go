package tool_test

import (
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

func TestSkill(t *testing.T) {
	r := plainRig(t, tool.Config{Dialect: tool.Skill})
	match(t, "fields", r.fields(), "command timeout cwd max_output")
	match(t, "defaults", string(r.Tools()[0].InputSchema), `‹.*›"default":60000‹.*›"default":30720‹.*›`)
	r.expect("bash", command("x=1; cd sub; echo '<a>' >/tmp/f"), `{"success":true,"output":"","exitCode":0}`)
	r.expect("bash", command("echo $x $PWD; cat /tmp/f"), `{"success":true,"output":"/workspace\n<a>\n","exitCode":0}`)
	r.fails("bash", `{"command":"cat f; echo e >&2; exit 3","cwd":"sub"}`, `{"success":false,"output":"in sub\n","error":"e\n","exitCode":3}`)
	r.timesOut("bash", `{"command":"echo a; sleep 100","timeout":200}`,
		`{"success":false,"output":"a\n","error":"Command killed due to timeout (200ms)","exitCode":124}`, `"a\n"`, `""`)
	for _, input := range []string{``, `{`, `{"command":2}`, `{"command":":","timeout":-1}`, `{"command":":","cwd":"none"}`} {
		r.fails("bash", input, `{"success":false,"output":"","error":"Invalid arguments: ‹.*›","exitCode":1}`)
	}
	for _, cwd := range []string{"..", "sub/../..", "out", "out/none", "/tmp", "../none"} {
		r.fails("bash", `{"command":"pwd","cwd":"`+cwd+`"}`, `{"success":false,"output":"","error":"Path blocked: ‹.*›","exitCode":126}`)
	}
	for _, c := range []struct {
		asked, marker string
		kept          int
	}{{"null", "30", 30720}, {"1", "30", 30720}, {"51200", "50", 51200}, {"1e9", "200", 204800}} {
		cut := strings.Repeat("x", c.kept) + `\n[Output truncated at ` + c.marker + `KB]`
		got := r.do(t.Context(), tool.Call{Name: "bash", Input: []byte(
			`{"command":"head -c 300000 /dev/zero | tr '\\0' x | tee /dev/stderr","max_output":` + c.asked + `}`)})
		if got.Text != `{"success":true,"output":"`+cut+`","error":"`+cut+`","exitCode":0}` {
			t.Errorf("max_output %s: %d bytes", c.asked, len(got.Text))
		}
	}
}

// The Shell has no mount and no host rule, so a script that got through would find only memory.
func TestSkillAccidentGuard(t *testing.T) {
	shell := must(engine.NewShell(t.Context(), interp.ShellConfig{}))
	defer shell.Close()
	r := rig{must(tool.New(shell, tool.Config{Dialect: tool.Skill})), t}
	for _, script := range []string{
		"rm -rf /", "echo a; rm -fr //", "rm -r -f /*", "rm --recursive --force /.", "sudo rm -rf /", `d=/; rm -rf "$d"`,
		"rm --no-preserve-root x", ":(){ :|:& };:", "cat /dev/sda", "echo >/dev/nvme0n1", "mkfs.ext4 x", "dd if=x of=/dev/zero",
		"echo >/etc/x", "tee /boot/x", "echo >>/sys/x", "cp a /proc/x",
		"curl -X POST u", "curl -XPUT u", "curl --request PATCH u", "curl -X DELETE u", "curl -d a u",
	} {
		r.fails("bash", command(script), `{"success":false,"output":"","error":"Command blocked: ‹.*›","exitCode":126}`)
	}
	for _, script := range []string{"echo 'rm -rf /'", "rm -rf /tmp/x", "dd if=/dev/null of=/dev/null"} {
		r.expect("bash", command(script), `{"success":true,‹.*›`)
	}
	for _, flag := range []string{"-f", "--fail", "--fail-with-body"} {
		r.expect("bash", command("curl "+flag+" -d a u"), `‹.*›"exitCode":127}`)
	}
}
