package tool_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/policy"
)

func TestGJCFields(t *testing.T) {
	r := plainRig(t, tool.Config{Dialect: tool.GJC})
	match(t, "tools", r.names(), "bash job")
	result := r.expect("bash", command("x=kept; cd sub"), "(no output)")
	match(t, "JSON", string(result.JSON), `{"text":"(no output)","details":{"timeoutSeconds":300},"isError":false}`)
	r.expect("bash", command("echo $x; echo 2 >&2; pwd"), "kept\n2\n/workspace/sub\n")
	r.expect("bash", `{"command":"echo \"$v\" $PWD","cwd":"/tmp","env":{"v":"a; $(b) 'c"},"pty":false,"other":1}`, "a; $(b) 'c /tmp\n")
	r.fails("bash", `{"command":":","env":{"a-b":""}}`, `variable name "a-b"‹.*›`)
	r.fails("bash", `{"command":":","async":true}`, "async is not enabled‹.*›")
	r.expect("bash", `{"command":"echo a","Command":"echo b"}`, "a\n")
	r.fails("bash", `{}`, "command is required‹.*›")
	result = r.expect("bash", `{"command":"echo a","timeout":9999}`, "a\nTimeout clamped to 3600 seconds (9999 requested).")
	match(t, "JSON", string(result.JSON), `‹.*›"timeoutSeconds":3600‹.*›`)
	r.timesOut("bash", `{"command":"echo a; sleep 100","timeout":0}`,
		"a\nTimeout clamped to 1 seconds (0 requested).\nCommand timed out after 1 seconds", "a\n", "(no output)\n")
	r.fails("bash", command("echo a; exit 3"), "a\nCommand exited with code 3")
	r.cancelled("bash", command("echo a; sleep 100"), "a\nCommand cancelled")
}

func TestGJCTerminal(t *testing.T) {
	if _, err := os.Stat("/usr/bin/tty"); err != nil {
		t.Skip(err)
	}
	r := newRig(t, tool.Config{Dialect: tool.GJC}, interp.ShellConfig{Policy: policy.Policy{
		Profile: policy.Write, Confinement: policy.ConfineOff, Host: []policy.HostRule{{Program: "tty", Path: "/usr/bin/tty"}},
	}})
	r.expect("bash", `{"command":"tty","pty":true}`, "/dev/‹.*›")
	r.fails("bash", command("tty"), "not a tty‹.*›")
}

func TestGJCConversation(t *testing.T) {
	r := newRig(t, tool.Config{Dialect: tool.GJC, Async: true}, gated())
	result := r.expect("bash", command("seq 1000000 1624999"),
		"1624872\n‹.*›\n1624999\n[Showing lines 624873-625000 of 625000 (1.0KB limit). Read artifact://0 for full output]")
	match(t, "details", string(result.JSON),
		`‹.*›"truncation":{"totalLines":625000,"totalBytes":5000000,"shownLines":128,"shownBytes":1024,"artifactId":"0"}‹.*›`)
	r.expect("bash", command("x=1; grep -n 1312345 artifact://0"), "312346:1312345\n")

	r.expect("bash", `{"command":"echo $x; x=2; gate; echo end","async":true}`, "Background job bg_1 started: echo $x; x=2; gate; echo end")
	r.expect("bash", `{"command":"sleep 100","async":true,"timeout":1}`, "Background job bg_2 started: sleep 100")
	r.expect("job", `{"poll":["bg_1","bg_2"]}`, "bg_1 running‹.*›\nbg_2 failed ‹.*›\nCommand timed out after 1 seconds")
	r.expect("bash", command("release"), "(no output)")
	result = r.expect("job", `{"poll":["bg_1"]}`, "bg_1 completed ‹.*›\n1\nend\n")
	match(t, "job", string(result.JSON), `‹.*›"jobs":[{"id":"bg_1","status":"completed","label":"echo‹.*›","durationMs":‹\d+›,"resultText":"1\nend\n"}]‹.*›`)
	r.expect("job", `{"poll":["bg_1"]}`, "bg_1 completed ‹[^\n]*›")
	r.expect("job", `{"tail":["bg_1"]}`, "bg_1 completed ‹[^\n]*›\n1\nend\n")
	r.expect("bash", command("echo $x"), "1\n")

	r.expect("bash", `{"command":"sleep 100","async":true}`, "Background job bg_3‹.*›")
	result = r.expect("job", `{"cancel":["bg_3"]}`, "bg_3 cancelled ‹.*›\nCommand cancelled")
	match(t, "job", string(result.JSON), `‹.*›"errorText":"(no output)\nCommand cancelled"‹.*›`)
	r.expect("job", `{"list":true}`, "bg_1 completed ‹[^\n]*›\nbg_2 failed ‹[^\n]*›\nbg_3 cancelled ‹[^\n]*›")
	r.fails("job", `{"poll":["bg_9"]}`, `there is no job "bg_9"‹.*›`)
	r.fails("bash", `{"command":":","async":true,"env":{"a-b":""}}`, `variable name "a-b"‹.*›`)
	r.fails("job", `{}`, "nothing to do‹.*›")
}

func TestTailDeclaresWhatItLacks(t *testing.T) {
	r := plainRig(t, tool.Config{Dialect: tool.GJC, Async: true})
	r.expect("bash", `{"command":"seq 100000","async":true}`, "Background job bg_1‹.*›")
	r.expect("job", `{"poll":["bg_1"]}`, "bg_1 completed ‹.*›Read artifact://0 for full output]")
	r.expect("job", `{"tail":["bg_1"]}`, "bg_1 ‹[^\n]*›\n[the job's first 63.1KB of output is left out‹.*›\n100000\n‹.*›artifact://1 for the latest output]")
}

func TestGJCFolding(t *testing.T) {
	notified := make(chan tool.Job, 1)
	r := newRig(t, tool.Config{Dialect: tool.GJC, Notify: func(j tool.Job) { notified <- j }}, gated())
	result := r.do(t.Context(), tool.Call{Name: "bash", Input: []byte(command("x=1; echo a; gate; echo b")), Progress: func(string) { r.Fold() }})
	match(t, "folded", result.Text, "Background job bg_1 started: x=1; echo a; gate; echo b")
	r.expect("job", `{"tail":["bg_1"]}`, "bg_1 running ‹.*›\na\n")
	r.expect("bash", command(`echo "[$x]"; release`), "[]\n")
	match(t, "notification", (<-notified).ResultText, "a\nb\n")
	r.expect("job", `{"poll":["bg_1"]}`, "bg_1 completed ‹[^\n]*›")

	r = plainRig(t, tool.Config{Dialect: tool.GJC, FoldAfter: time.Millisecond})
	r.expect("bash", command("sleep 100"), "Background job bg_1 started: sleep 100")
}

func TestGJCTruncation(t *testing.T) {
	r := plainRig(t, tool.Config{Dialect: tool.GJC})
	r.expect("bash", command("printf 'x%.0s' {1..769}"),
		strings.Repeat("x", 768)+"…\n[Showing lines 1-1 of 1 (768-column limit). Read artifact://0 for full output]")
	r.expect("bash", command("printf '語%.0s' {1..700}"),
		strings.Repeat("語", 341)+"\n[Showing lines 1-1 of 1 (1.0KB limit). Read artifact://1 for full output]")
	r.expect("bash", command("yes 123456789 | head -c 10485860"), "‹.*›limit). Read artifact://2 for the first 10.0MB (100 bytes omitted)]")
	r.expect("bash", command("wc -c <artifact://2"), "10485760\n")
	if data, err := r.Artifact("artifact://0"); err != nil || len(data) != 769 {
		t.Errorf("the artifact has %d bytes: %v", len(data), err)
	}

	r = plainRig(t, tool.Config{Dialect: tool.GJC, HeadBytes: 4, TailBytes: 8, NoArtifacts: true})
	r.expect("bash", command("seq 100"), "1\n2\n[… 96 lines elided (281B) …]\n99\n100\n[Showing lines 1-2 and 99-100 of 100 (12B limit)]")

	r = plainRig(t, tool.Config{Dialect: tool.GJC, TailBytes: 64 << 10})
	result := r.fails("bash", command("seq 5000; for i in {1..40}; do nope$i; done 2>/dev/null"),
		"‹.*›\n5000\n‹.*›Read artifact://0 for full output]\nCommand exited with code 127")
	if len(result.Text) > 4096 {
		t.Errorf("an error of %d bytes", len(result.Text))
	}

	r = newRig(t, tool.Config{Dialect: tool.GJC}, interp.ShellConfig{Policy: policy.Policy{Limits: policy.Limits{FileBytes: 64 << 10}}})
	r.expect("bash", command("seq 100000"), "‹.*›(1.0KB limit). The output could not be stored: ‹[^\n]{1,224}›]")
	r.expect("bash", command("seq 1000"), "‹.*›Read artifact://0 for full output]")
}

func TestGJCMinimizer(t *testing.T) {
	goTest := interp.CommandFunc(func(_ context.Context, call *interp.Call) int {
		for i := range 300 {
			fmt.Fprintf(call.Stdout, "=== RUN   TestP%d\n--- PASS: TestP%[1]d (0.00s)\n", i)
		}
		fmt.Fprint(call.Stdout, "=== RUN   TestF\n    f_test.go:9: wrong\n--- FAIL: TestF (0.00s)\nFAIL\nFAIL\tp\t0.01s\nFAIL\n")
		if len(call.Args) > 3 {
			fmt.Fprint(call.Stdout, strings.Repeat("\n", 4<<20))
		}
		return 1
	})
	sandbox := interp.ShellConfig{Commands: map[string]interp.Command{"go": goTest}}
	const unchanged = "‹.*›for full output]‹(\nCommand exited with code 1)?›"
	r := newRig(t, tool.Config{Dialect: tool.GJC}, sandbox)
	r.fails("bash", command("CI=1 go test ./... 2>&1"), "‹.{0,200}›f_test.go:9: wrong‹.{0,200}›\n[raw output: artifact://0]\nCommand exited with code 1")
	r.expect("bash", command("grep -c PASS artifact://0"), "300\n")
	r.expect("bash", command("go test ./... | cat"), unchanged)
	r.expect("bash", command("go test ./... -huge"), unchanged)
	const noisy = `printf '\033[1m%s\n' again again again`
	r.expect("bash", command(noisy), "again (×3)\n[raw output: artifact://3]")
	r.expect("bash", command(noisy+" | cat"), strings.Repeat("\x1b[1magain\n", 3))
	plainRig(t, tool.Config{}).expect("bash", command(noisy), strings.Repeat("\x1b[1magain\n", 3)+"[exit code 0]")
	newRig(t, tool.Config{Dialect: tool.GJC, NoMinimizer: true}, sandbox).expect("bash", command("go test ./..."), unchanged)
}

func TestInternalURIs(t *testing.T) {
	r := plainRig(t, tool.Config{Dialect: tool.GJC, Schemes: map[string]string{"doc": "/workspace/sub", "odd": "/tmp/it's $a b"}})
	for _, scheme := range []string{"agent", "rule", "local", "odd"} {
		r.expect("bash", command(strings.ReplaceAll(`echo a >S://d/e/f.txt; cat 'S://d/e/f.txt' "S://d/e/f.txt" S://d/*/*`, "S", scheme)), "a\na\na\n")
	}
	r.expect("bash", `{"command":"cat $f f","env":{"f":"doc://f"},"cwd":"doc://"}`, "in sub\nin sub\n")
	for script, want := range map[string]string{
		`echo doc://f --in=doc://f "doc://a b.txt"`:                          "/workspace/sub/f --in=/workspace/sub/f /workspace/sub/a b.txt\n",
		"echo \"$(cat doc://f)\" `cat doc://f`":                              "in sub in sub\n",
		`echo 'see doc://f' "or doc://f" $'\' doc://f' xdoc://f \ doc://f`:   "see doc://f or doc://f ' doc://f xdoc://f  doc://f\n",
		`echo 'doc://' "doc://f is a file" 'doc://[a-z]*' https://a/doc://f`: "doc:// doc://f is a file doc://[a-z]* https://a/doc://f\n",
		"cat <<-'E' - doc://f # it's doc://..\ndoc://f '\n\tE\ncat doc://f":  "doc://f '\nin sub\nin sub\n",
		"echo $((1<<2))\ncat doc://f":                                        "4\nin sub\n",
	} {
		r.expect("bash", command(script), want)
	}
	r.expect("bash", command("ln -s /workspace local://out; ln -s /tmp/none local://broken"), "(no output)")
	for _, uri := range []string{"local://../x", `local://a/'.'\./..`, "local:///etc", "local://out/sub/f", "local://broken", "artifact://../local"} {
		r.fails("bash", command("cat "+uri), "‹.*›leads out of‹.*›")
	}
	r.fails("bash", `{"command":"pwd","cwd":"local://.."}`, "‹.*›leads out of‹.*›")
	r.fails("bash", `{"command":"pwd","env":{"a":"local://.."}}`, "‹.*›leads out of‹.*›")
	r.fails("bash", command("cat local://$x"), "‹.*›write /home/agent/.nacre/local/ in place of local://")
	r.fails("bash", command("cat artifact://7"), "there is no artifact://7‹.*›")
}

func TestReadOnlyForm(t *testing.T) {
	r := plainRig(t, tool.Config{Dialect: tool.GJC, Restrict: &tool.Restriction{ReadOnly: true}})
	r.expect("bash", command(`grep -h -e 'a;|&<>()$*{}\~' -e "x;|*~" -e HEAD~1 -e in sub/f`), "in sub\n")
	r.expect("bash", command("rg -N -ez -e in sub/f"), "in sub\n")
	for _, rest := range []string{"; ls", "| wc", "&", "< f", "> f", "(", ")", "\nls", "$x", "`ls`", "*", "?", "[a]", "{a,b}", `\a`, "~", `"$x"`, "\"`ls`\"", `"\a"`} {
		r.fails("bash", command("ls "+rest), "only one plain command‹.*›")
	}
	for _, script := range []string{"cat sub/f", "lsx", "A=1 ls"} {
		r.fails("bash", command(script), "‹.*›start with: grep, rg, tree, ls, pwd, wc, du, file, stat")
	}
	for _, script := range []string{"rg --pre cat a", "rg --pre=cat a", "rg -z a", "rg -iz a", "rg --search-zip a", "tree -o f", "tree -ao f", "file --comp"} {
		r.fails("bash", command(script), "this tool is read-only‹.*›")
	}
	r.fails("bash", `{"command":"ls","pty":true}`, "‹.*›leave pty out")
	r.fails("bash", `{"command":"ls","env":{"A":"b"}}`, "this tool may not set A‹.*›")
	r.fails("bash", command("ls local://a/"), "‹.*›No such file‹.*›")

	r = plainRig(t, tool.Config{Dialect: tool.GJC, Restrict: &tool.Restriction{ReadOnly: true, Prefixes: []string{"find", "sort", "sed", "git log"}}})
	r.expect("bash", command("find sub -type f"), "sub/f\n")
	for _, script := range []string{"find sub -delete", "find sub -exec ls ';'", "sort -uo f", "sort --out=f", "sed -ni p f", "git log --output=f"} {
		r.fails("bash", command(script), "this tool is read-only‹.*›")
	}
}

func TestWorkflowForm(t *testing.T) {
	r := plainRig(t, tool.Config{Dialect: tool.GJC, Restrict: &tool.Restriction{
		Prefixes: []string{"echo state", "printenv"}, Vars: map[string][]string{"BODY": {"--", "BODY"}},
	}})
	r.expect("bash", command("echo  'state' a"), "state a\n")
	r.fails("bash", command("echo states"), "‹.*›start with: echo state, printenv")
	r.expect("bash", `{"command":"printenv -- BODY","env":{"BODY":"a;b"}}`, "a;b\n")
	r.fails("bash", `{"command":"printenv BODY","env":{"BODY":"a"}}`, "BODY may be set only together with the arguments: -- BODY")
	r.fails("bash", `{"command":"printenv -- BODY","env":{"B":"a"}}`, "this tool may not set B‹.*›")
}
