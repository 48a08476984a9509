package gittest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// tables hold the scripts that are compared on random histories, one a line. Every such history has
// the branches main and side, the tags v1 and light, a stash, a remote, and the file src/keep.c.
var tables = []string{treeScripts, historyScripts}

func TestRandomHistories(t *testing.T) {
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			s := newSite(t, randomHistory(seed))
			s.compare(strings.Join(tables, ""))
			s.prepare("git gc -q")
			s.compare(strings.Join(tables, ""))
		})
	}
}

// author writes the script of a random history.
type author struct {
	*rand.Rand
	script strings.Builder
	serial int
}

func randomHistory(seed uint64) string {
	a := author{Rand: rand.New(rand.NewPCG(seed, 1))}
	a.run(`pick() { local IFS=$'\n' all; all=($(git -c core.quotepath=off ls-files | grep -v 'keep\|ignore\|link')); f=${all[$1 %% ${#all[@]}]}; [ -f "$f" ]; }`)
	a.run(`mkdir -p src/deep docs; printf '*.log\nbuild/\n' >.gitignore; printf '*.tmp\n!wanted.log\n' >src/.gitignore`)
	a.run("printf '%s' >src/keep.c", a.text(40))
	for range 8 {
		a.create()
	}
	a.run("commit start; git branch side")
	for round := range 3 {
		for _, branch := range []string{"side", "main"} {
			a.run("git checkout -q %s", branch)
			for range 3 {
				a.change(4)
				a.run("commit 'Change %d on %s\n\nBecause of %s.'", a.serial, branch, a.word())
			}
		}
		if round < 2 {
			a.run("git merge -q --no-commit side || :; commit 'Merge side'")
		}
	}
	a.run("git tag -am 'First release' v1 main~4; git tag light side~1")
	a.run("git remote add origin ../none; git update-ref refs/remotes/origin/main side; git branch -qu origin/main")
	a.change(2)
	a.run("git stash -qu")
	a.change(6)
	a.run("git add -A")
	a.change(8)
	a.run("mkdir -p build new/empty logs; touch build/out a.log src/x.tmp src/wanted.log new/file new/b.log logs/c.log")
	return a.script.String()
}

func (a *author) run(format string, args ...any) { fmt.Fprintf(&a.script, format+"\n", args...) }

func (a *author) choose(choices ...string) string { return choices[a.IntN(len(choices))] }

func (a *author) word() string { return a.choose("alpha", "beta", "gamma", "delta", "TODO", "café") }

// text returns lines that look like code, as a format for printf.
func (a *author) text(lines int) (text string) {
	for range lines {
		text += a.choose("", "}", "int "+a.word()+"() {", "  "+a.word()+" ", fmt.Sprint(`\treturn `, a.word(), a.IntN(999)), fmt.Sprint("  x = ", a.IntN(999))) + `\n`
	}
	return text
}

func (a *author) name() string {
	a.serial++
	return fmt.Sprint(a.choose("", "src/", "src/deep/", "src-", "docs/"), a.choose("f", "a b", "é", strings.Repeat("long", 12)), a.serial, a.choose(".c", ".txt"))
}

func (a *author) create() {
	a.run("mkdir -p src/deep docs; printf '%s%s' >'%s'", a.text(a.IntN(60)), a.choose("", "", "", "no newline", `\0binary`), a.name())
}

func (a *author) change(count int) {
	a.run(`sed -i '%ds/.*/  %s %d/' src/keep.c`, 1+a.IntN(40), a.word(), a.serial)
	for range count {
		edit := fmt.Sprintf(`sed -i -e '%dd' -e '%ds/$/ %s/' "$f"`, 1+a.IntN(20), 1+a.IntN(40), a.word())
		action := a.choose(edit, edit, `printf '`+a.text(5)+`' >>"$f"`, `rm "$f"`, `chmod +x "$f"`, `sed -i 's/^  /\t/' "$f"`,
			`mv "$f" '`+a.name()+`'`, edit+`; mv "$f" '`+a.name()+`'`, `cp "$f" '`+a.name()+`'; `+edit, fmt.Sprint(`ln -sf "$f" link`, a.IntN(2)))
		a.run("mkdir -p src/deep docs; if pick %d; then %s; fi", a.IntN(1000), action)
		if a.IntN(5) == 0 {
			a.create()
		}
	}
}
