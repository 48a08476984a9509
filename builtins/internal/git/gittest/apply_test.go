package gittest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestApplyMiscountedAndPartlyFitting(t *testing.T) {
	newSite(t, "seq 30 >a; cp a b; commit").compare(`
printf -- '--- a/a\n+++ b/a\n@@ -2,9 +2,1 @@\n 2\n-3\n+x\n+y\n 4\n@@ -9,0 +9,0 @@\n 9\n+z\n 10\n' >../p; git apply ../p; git apply --recount -v ../p; git diff
printf -- '--- a/b\n+++ b/b\n@@ -2,2 +2,3 @@\n 2\n+x\n 3\nthe end\n' | git apply --recount; head -5 b
printf -- '--- a/b\n+++ b/b\n@@ -7,2 +7,3 @@ f\n 7\n+x\n 8\n@@ -9,2 +9,2 @@ g\n-no\n+x\n 9\n@@ -30 +30 @@\n-no\n\\ No newline at end of file\n+x\n' | git apply --reject; echo $?; cat b.rej; git diff b
printf -- '--- a/gone\n+++ b/gone\n@@ -1 +1 @@\n-a\n+b\n--- a/a\n+++ b/a\n@@ -30 +30 @@\n-30\n+end\n' | git apply --reject; echo $?; tail -1 a; ls
printf -- '--- a/a\n+++ b/a\n@@ -2,2 +2,2 @@\n 2\n 3\n' | git apply; printf -- '--- a/a\n+++ b/a\n@@ -2,5 +2,1 @@\n 2\n+3\n 4\n' | git apply
git diff -- a | git apply -R --reject; git status -s`)
}

// Models write patches without counting. None may be applied in part, or pass for applied.
func TestApplyMalformed(t *testing.T) {
	newSite(t, `seq 9 >a; printf '1\r\n2\r\n' >dos; printf '1\n\t2\n' >tab; commit`).compare(`
printf -- '--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n-1\n+x\n 2\n 3\n@@ -8,2 +8,2 @@\n 8\n-9\n+y\n' | git apply; echo $?; git status -s
printf -- 'diff --git a/a b/a\nindex 1234567..89abcde 100644\n--- a/a\n+++ b/a\n@@ def f\n-1\n+x\n' | git apply --check
printf -- 'diff --git a/a b/a\n@@ -1,2 +1,2 @@\n-1\n+x\n 2\n' | git apply 2>/dev/null; echo $?; printf '@@ -1 +1 @@\n-1\n+x\n' | git apply
printf -- '--- a/tab\n+++ b/tab\n@@ -1,2 +1,2 @@\n-1\n+x\n\t2\n' | git apply
printf -- '--- a/a\n+++ b/a\n@@ -1,0 +2 @@\n+x\n' >../p; git apply ../p; git apply --unidiff-zero ../p; head -3 a
printf -- '--- a/dos\n+++ b/dos\n@@ -1,2 +1,2 @@\n 1\r\n-2\r\n+x\r\n' | git apply; cat dos
printf -- '--- a/a\n+++ b/a\n@@ -9 +9,3 @@\n 9\n+\n+\n' >../p; git apply --whitespace=error ../p; git apply ../p; wc -l a`)
}

// Git would count no lines, as if the patch were sound and empty.
func TestApplyDescribesNoGarbage(t *testing.T) {
	got := newSite(t, "commit").sandbox(`printf -- 'diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ def f\n-1\n+x\n' | git apply --numstat`)
	if got.stdout != "" || got.stderr != "error: patch with only garbage at line 4\n" {
		t.Errorf("it gave %+v", got)
	}
}

func TestApplyHeedsOnlyModeLinesInGitsFormat(t *testing.T) {
	newSite(t, `seq 3 >a; seq 3 >b; commit`).compare(`
printf -- 'diff --git a/n b/n\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n' | git apply; echo $?; ls
printf -- 'diff --git a/n b/n\n--- a/n\n+++ b/n\n@@ -0,0 +1 @@\n+x\n' | git apply; echo $?; ls
printf -- 'diff --git a/b b/b\n--- a/b\n+++ b/b\n@@ -1,3 +0,0 @@\n-1\n-2\n-3\n' | git apply; echo $?; wc -c b
printf -- 'diff --git a/n b/n\nnew file mode 100644\n--- /dev/null\n+++ b/n\n@@ -0,0 +1 @@\n+x\n' | git apply; cat n
printf -- '--- a/a\n+++ b/a\n@@ -0,2 +0,2 @@\n-1\n+x\n 2\n' | git apply -v; cat a`)
}

func TestApplyMendsWhiteSpace(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	choose := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	text := func(lines int) (text string) {
		for range lines {
			text += choose("", "", " ", `\t`, ` \t`, `\t  `, "         ", `        \t `) + choose("", "a", "b c", "d") + choose("", "", " ", `\t`, `\r`) + `\n`
		}
		return text
	}
	var scripts strings.Builder
	for range 40 {
		start, end := "first\\n"+text(3), text(random.IntN(3))
		rules := choose("trailing-space", "indent-with-non-tab", "tab-in-indent", "cr-at-eol", "-blank-at-eof", "-space-before-tab,-blank-at-eol", "tabwidth=4,indent-with-non-tab")
		fmt.Fprintf(&scripts, "printf '%s' >f; printf '%s' | diff -u -L a/f -L b/f f - >../p; git -c core.whitespace=%s apply --whitespace=fix ../p; cat -A f\n",
			start+text(1)+end, start+text(4)+end, rules)
	}
	newSite(t, "commit").compare(scripts.String() + `printf 'a\nb\n' >f; printf -- '--- a/f\n+++ b/f\n@@ -1,2 +1,3 @@\n a \n+x \n b\n' >../p; git -c apply.whitespace=strip apply ../p; cat -A f
git apply --whitespace=tidy ../p`)
}
