package tool_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/policy"
)

func TestOtto(t *testing.T) {
	const defaults = `"envMode":"login-cache","outputMode":"auto","maxOutputBytes":128000,"tailLines":100`
	r := plainRig(t, tool.Config{Dialect: tool.Otto})
	match(t, "fields", r.fields(), "cmd cwd timeout allowNonZeroExit outputMode tailLines maxOutputBytes envMode")
	match(t, "timeout", string(r.Tools()[0].InputSchema), `‹.*›"default":300000‹.*›`)
	r.expect("shell", `{"cmd":"x=1; cat f; echo e >&2","cwd":"sub"}`, `{"ok":true,"exitCode":0,"stdout":"in sub\n","stderr":"e\n",`+defaults+`}`)
	r.expect("shell", `{"command":"echo $x $PWD; exit 2","allowNonZeroExit":true}`, `{"ok":true,"exitCode":2,"stdout":"/workspace\n",‹.*›`)
	r.fails("shell", `{"cmd":"echo a; exit 2"}`,
		`{"ok":false,"error":"Command failed with exit code 2","errorType":"execution","details":{"exitCode":2,"stdout":"a\n","stderr":"",`+defaults+`}}`)
	r.fails("shell", `{"cmd":"sleep 100","timeout":50,"allowNonZeroExit":true}`,
		`{"ok":false,"error":"Command timed out after 50ms: sleep 100","errorType":"timeout","details":{"exitCode":124,"stdout":"","stderr":"",‹.*›`)
	r.cancelled("shell", `{"cmd":"echo a; sleep 100"}`, `{"ok":false,‹.*›"errorType":"abort",‹.*›"stdout":"a\n"‹.*›`)
	for _, field := range []string{
		`"other":1`, `"cwd":".."`, `"cwd":"out"`, `"outputMode":"head"`, `"envMode":"all"`, `"tailLines":0`, `"tailLines":5001`, `"tailLines":1.5`,
		`"maxOutputBytes":-1`, `"maxOutputBytes":10000001`, `"timeout":"1"`, `"cmd":""`, `"command":"ls"`, `"TailLines":1`,
	} {
		r.fails("shell", `{"cmd":":",`+field+`}`, `{"ok":false,"error":"‹.+›","errorType":"validation","details":{}}`)
	}

	r.expect("shell", `{"cmd":"seq 150"}`, `‹.*›"stdout":"51\n‹.*›150\n",‹.*›"stdoutTruncated":true,"stdoutOriginalBytes":492,"stdoutShownBytes":351}`)
	r.expect("shell", `{"cmd":"printf 'a\\nb\\nc'","outputMode":"tail","tailLines":2}`, `‹.*›"stdout":"b\nc",‹.*›`)
	r.expect("shell", `{"cmd":"seq 100000","outputMode":"full","maxOutputBytes":0}`, `‹.*›"stdout":"1\n2\n‹.*›"outputMode":"full","maxOutputBytes":0}`)
	r.expect("shell", `{"cmd":"seq 9 >&2","outputMode":"full","maxOutputBytes":8}`,
		`‹.*›"stderr":"1\n2\n\n… omitted 10 bytes from shell stderr …\n8\n9\n",‹.*›"stderrTruncated":true,"stderrOriginalBytes":18,"stderrShownBytes":8}`)
	r.expect("shell", `{"cmd":"seq 9","tailLines":5,"maxOutputBytes":4}`, `‹.*›"stdout":"5\n\n… omitted 6 bytes from shell stdout …\n9\n",‹.*›`)

	r = plainRig(t, tool.Config{Dialect: tool.Otto, Timeout: time.Millisecond})
	r.expect("shell", `{"cmd":"sleep 0.05","timeout":0}`, `{"ok":true,‹.*›`)
	r.expect("shell", `{"cmd":"sleep 0.05","timeout":-1}`, `{"ok":true,‹.*›`)
}

func TestOttoEnvMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no host programs")
	}
	dir := t.TempDir()
	login := filepath.Join(dir, "sh")
	setLogin := func(script string) { noError(t, os.WriteFile(login, []byte("#!/bin/sh\n"+script+"\n"), 0o755)) }
	const capture = "; echo chatter; for last; do :; done; exec /bin/sh -c \"$last\""
	t.Setenv("SHELL", login)
	t.Setenv("FROM", "process")
	under := func(p policy.Policy) rig {
		return newRig(t, tool.Config{Dialect: tool.Otto}, interp.ShellConfig{Policy: p})
	}
	expect := func(r rig, mode, stdout, stderr string) {
		t.Helper()
		r.expect("shell", `{"cmd":"printf %s \"$FROM\"","envMode":"`+mode+`"}`, `‹.*›"stdout":"`+stdout+`","stderr":"`+stderr+`","envMode":"`+mode+`"‹.*›`)
	}

	setLogin("export FROM='two\nlines'" + capture)
	host := []policy.HostRule{{Program: "sh"}}
	expect(under(policy.Policy{Host: host}), "login-fresh", "", "")
	expect(under(policy.Policy{Env: policy.Env{Mode: policy.EnvLogin}}), "login-fresh", "process", "")
	r := under(policy.Policy{Host: host, Env: policy.Env{Mode: policy.EnvLoginFresh}})
	setLogin("export FROM=second" + capture)
	expect(r, "login-cache", `two\nlines`, "")
	expect(r, "login-fresh", "second", "")
	expect(r, "minimal", "process", "")
	setLogin("exit 1")
	expect(r, "login-fresh", "process", "nacre: the login environment is not available‹.*›")
}
