package gittest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const historyScripts = `git log --all --graph --decorate --stat
git log -p --cc; git log -m --name-status --oneline; git log -c --raw --merges; git log --first-parent --numstat -z --format=%h
git log --pretty=fuller -3 --date=iso; git log --pretty=raw -2; git log --pretty=email -2; git log --pretty=reference
git log --format='%H %t %p %aN %ae %aI %cD %f%d%+b|%<(12,trunc)%s|%>(12)%an|%C(red)%w(20,1,2)%B'
git log --oneline -i --grep=BECAUSE --author=Thor --since='2023-11-15 05:00 +0000' --reverse -4 --skip=1
git log --oneline -STODO; git log --format=%s -G'gam+a' --diff-filter=M -- src; git log nothing; git log -- nothing
git ls-tree -rz --name-only HEAD | xargs -0n1 git log --follow --name-status --oneline --
git ls-tree -rz --name-only HEAD | xargs -0n1 git blame HEAD --
git log -L5,25:src/keep.c --oneline; git log -L:int:src/keep.c -s --format=%s
git show; git show v1 --stat; git show HEAD:src HEAD:src/keep.c light -s; git show HEAD:nope
git blame -sw src/keep.c; git blame -p -L3,+9 HEAD src/keep.c; git blame -nefl -M --date=short v1..main -- src/keep.c; git blame -L99 src/keep.c
git rev-list --objects v1..main; git rev-list --count --left-right main...side; git rev-list --parents --format=%s -3 HEAD
git shortlog -sne --all; git shortlog -w20 HEAD; git log | git shortlog; git cherry -v main side
git reflog; git reflog side --date=iso; git log -g -2; git stash list; git stash show -u; git stash show -p
git branch -avv; git branch --contains v1; git branch --no-merged; git branch --show-current; git tag -n --sort=-v:refname
git for-each-ref --format='%(align:20)%(refname:short)%(end)%(if)%(upstream)%(then)%(upstream:track)%(else)%(creatordate)%(end) %(*subject)'
git describe --dirty; git describe --tags --long side; git describe --contains v1~2; git name-rev HEAD~3^2; git merge-base -a main side
git show-ref -d; git symbolic-ref --short HEAD; git remote -v; git worktree list; git submodule status
git config -l --show-origin; git config --get-regexp '^branch'; git config --bool core.bare; git config no.such
`

// tangle writes a stream for fast-import: eight branches, with octopus merges and some wrong clocks.
func tangle(seed uint64) string {
	var stream strings.Builder
	random, tips := rand.New(rand.NewPCG(seed, 2)), map[int]int{}
	for n := 1; n <= 100; n++ {
		branch, when := random.IntN(8), 1700000000+n/2*600-random.IntN(20)/19*9000
		fmt.Fprintf(&stream, "commit refs/heads/b%d\nmark :%d\ncommitter C <c@example.com> %d +0000\ndata <<.\nchange %[2]d\n.\n", branch, n, when)
		if tips[branch] == 0 && n > 1 {
			tips[branch] = 1 + random.IntN(n-1)
			fmt.Fprintf(&stream, "from :%d\n", tips[branch])
		}
		for _, other := range random.Perm(n)[:min(n, max(random.IntN(9)-4, 0))] {
			if other != 0 && other != tips[branch] {
				fmt.Fprintf(&stream, "merge :%d\n", other)
			}
		}
		fmt.Fprintf(&stream, "M 644 inline f%d\ndata <<.\ntop\n%d\nmiddle\n%d\n.\n", random.IntN(3), random.IntN(3), random.IntN(3))
		if tips[branch] = n; n%20 == 0 {
			fmt.Fprintf(&stream, "tag t%d\nfrom :%[1]d\ntagger T <t@example.com> %d +0000\ndata 0\n", n, when)
		}
	}
	return "git fast-import --quiet <<'END'\n" + stream.String() + "END\ngit checkout -q b0"
}

func TestTangledHistories(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		s := newSite(t, tangle(seed))
		if seed == 1 {
			s.prepare("git commit-graph write --reachable")
		}
		s.compare(`
git log --all --graph --oneline --decorate; git log --all --graph --date-order; git log --graph --cc --format=%s
git log --graph --oneline --first-parent --all; git log --graph --oneline --all --until=1700020000
git log --graph --oneline --left-right --boundary b1...b2; git log --oneline --all --not b3; git log --oneline --ancestry-path t20..b4
git log --graph --oneline --all -- f0; git log --parents --oneline --full-history b1...b2 -- f1
git log --graph --oneline --simplify-merges t40..b5 -- f2; git log --graph --oneline --all --simplify-by-decoration
git log --oneline --cherry-mark b1...b6; git blame b1 f0; git blame --first-parent b2 f1; git log --oneline -L2,2:f2 b3
git rev-list --all | xargs git describe --always; git rev-list --all | xargs git name-rev
git merge-base -a b1 b2; git merge-base --independent b1 b2 b3 t20; git branch --contains t60; git tag --merged b1`)
	}
}

func TestUnusualCommits(t *testing.T) {
	t.Parallel()
	newSite(t, `echo 'Proper <proper@example.com> <a@example.com>' >.mailmap; commit $'Two\nlines\n\n\ttab\n\nFixes: 1\n 2\nSigned-off-by: B <b@c>'
git notes add -m 'a note'; git commit -q --allow-empty --allow-empty-message -m ''
git -c i18n.commitEncoding=ISO-8859-1 commit -q --allow-empty -m $'caf\xe9'
git worktree add -q --detach ../other; git -C ../other commit -q --allow-empty -m elsewhere; git checkout -q --detach`).compare(`
git log --all; git log --pretty=raw; git shortlog -e HEAD; git blame .mailmap; git branch -v; git worktree list --porcelain
git blame -L2 .mailmap; git log -L2:.mailmap
git log --format='%s|%N|%e|%(trailers)|%(trailers:key=Fixes,unfold,valueonly)' --date='format:%Z' --author=Proper`)
}

func TestCyclicHistoryEnds(t *testing.T) {
	t.Parallel()
	s := newSite(t, `echo text >f; commit; commit; commit; commit; echo $(git rev-parse HEAD~3 HEAD~1) >.git/info/grafts`)
	for _, script := range []string{"git log --graph", "git blame f", "git log -L1,1:f", "git log --simplify-merges f"} {
		if got := s.sandbox(script); got.status != 128 || !strings.Contains(got.stderr, "cycle") {
			t.Errorf("%s gave %+v", script, got)
		}
	}
	if got := s.sandbox("git rev-list --count HEAD; git name-rev HEAD~2; git branch --contains HEAD~3"); got.stdout != "4\nHEAD~2 main~2\n* main\n" {
		t.Errorf("got %+v", got)
	}
}

func TestHistoryKeepsHiddenPathsHidden(t *testing.T) {
	t.Parallel()
	s := newSite(t, `mkdir d; echo 'hunter2 is the word that lets anyone in through the front door' >d/key; echo a >open; commit
echo hunter2 >>d/key; git stash -q`)
	got := s.sandbox(`git blame d/key; git blame HEAD -- d/key; git log -L1,1:d/key; git log --follow -p -- d/key
git show HEAD:d/key; git show :d/key; git show; git show stash; git log --all -m -p; git stash show -p
git show HEAD:d; git rev-list --objects --all; git log -Shunter2 --format=key; git blame -CCC open`, "repo/d/key")
	if strings.Contains(got.stdout, "hunter2") || strings.Contains(got.stdout, "key") || !strings.Contains(got.stdout, "+++ b/open") {
		t.Errorf("got %s", got.stdout)
	}
}

func TestOnlyListingFormsRun(t *testing.T) {
	t.Parallel()
	s := newSite(t, "commit")
	for _, args := range []string{
		"branch new", "branch -D main", "tag v1", "tag -am text v1", "config a.b c", "config --unset user.name", "stash", "stash pop",
		"remote add -f a b", "worktree add -b a b", "submodule update --init", "reflog expire --all", "symbolic-ref HEAD refs/heads/a",
	} {
		if got := s.sandbox("git " + args); got.status != 126 || !strings.Contains(got.stderr, "host rule") {
			t.Errorf("git %s gave %+v", args, got)
		}
	}
}
