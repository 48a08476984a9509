package main

import (
	"strings"
	"testing"
)

func TestReport(t *testing.T) {
	const events = `
{"Action":"build-output","Output":"a.go:1: undefined: x\n"}
{"Action":"output","Package":"p","Test":"TestFine","Output":"    chatter\n"}
{"Action":"pass","Package":"p","Test":"TestFine"}
{"Action":"output","Package":"p","Test":"TestGit","Output":"=== RUN   TestGit\n"}
{"Action":"output","Package":"p","Test":"TestGit","Output":"    p_test.go:9: no git\n"}
{"Action":"output","Package":"p","Test":"TestGit","Output":"--- SKIP: TestGit (0.00s)\n"}
{"Action":"skip","Package":"p","Test":"TestGit"}
{"Action":"output","Package":"p","Output":"PASS\n"}
{"Action":"output","Package":"p","Output":"ok p\n"}
{"Action":"pass","Package":"p"}
{"Action":"output","Package":"bare","Output":"? bare [no test files]\n"}
{"Action":"skip","Package":"bare"}
{"Action":"output","Package":"q","Test":"TestWrong","Output":"--- FAIL: TestWrong\n"}
{"Action":"fail","Package":"q","Test":"TestWrong"}
{"Action":"output","Package":"q","Test":"TestHangs","Output":"panic: test timed out\n"}
{"Action":"output","Package":"q","Output":"FAIL q\n"}
{"Action":"fail","Package":"q"}`
	const want = `a.go:1: undefined: x
ok p
--- FAIL: TestWrong
panic: test timed out
FAIL q
1 skipped
SKIP	p TestGit: p_test.go:9: no git
`
	var got strings.Builder
	if err := report(strings.NewReader(events), &got); err != nil || got.String() != want {
		t.Errorf("got %v and:\n%s", err, &got)
	}
}
