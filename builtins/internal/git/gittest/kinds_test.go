package gittest

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	twoCommits = "mkdir d; seq 50 >a; seq 9 >d/b; commit one; seq 51 >a; commit two\n"
	conflict   = twoCommits + "git checkout -qb side HEAD~; seq 2 52 >a; git rm -q d/b; commit three; git checkout -q main; seq 8 >d/b; commit four\n"
	overview   = "git status\ngit status -sb\ngit status --porcelain=v2\ngit diff\ngit diff --cached --stat\ngit diff HEAD\ngit ls-files -st\ngit rev-parse --abbrev-ref HEAD"
)

func TestKindsOfRepository(t *testing.T) {
	for name, setup := range map[string]string{
		"no commits":         "echo x >a; echo y >b; git add a",
		"index 3":            twoCommits + "echo new >n; git add -N n; git update-index --skip-worktree a; echo x >>a",
		"index 4":            twoCommits + "git update-index --index-version 4; echo x >>d/b",
		"old pack":           twoCommits + "git -c pack.indexVersion=1 -c repack.useDeltaBaseOffset=false gc -q; echo x >>a",
		"detached":           twoCommits + "git tag t HEAD~; git checkout -q t; rm a",
		"shallow":            twoCommits + "cd ..; mv repo origin; git clone -q --depth 1 file://$PWD/origin repo; echo x >>repo/a",
		"alternates":         twoCommits + "cd ..; mv repo origin; git clone -qs origin repo; echo x >>repo/a",
		"quoted alternate":   twoCommits + `mv .git/objects ../é; mkdir -p .git/objects/info; printf '"../../../\\303\\251"\n' >.git/objects/info/alternates`,
		"linked objects":     twoCommits + "mv .git/objects ../o; mkdir -p ../p/info; echo ../o >../p/info/alternates; ln -s ../../p .git/objects",
		"six alternates":     twoCommits + "cd ..; for n in 1 2 3 4 5 6; do mv repo $n; git clone -qs $n repo; done",
		"HEAD is a link":     twoCommits + "git -c core.preferSymlinkRefs=true checkout -qb side; test -L .git/HEAD",
		"HEAD dangles":       twoCommits + "git -c core.preferSymlinkRefs=true checkout -qb side; git pack-refs --all",
		"linked":             twoCommits + "cd ..; mv repo origin; git -C origin worktree add -q ../repo; echo x >>repo/a",
		"sparse":             twoCommits + "git sparse-checkout set --sparse-index other; git sparse-checkout reapply --no-sparse-index; echo x >>a",
		"sparse index":       twoCommits + "git sparse-checkout set --sparse-index other; echo x >>a",
		"outside sparse":     twoCommits + "echo '*.o' >d/.gitignore; commit; git sparse-checkout set other; mkdir d; touch d/x.o d/y; echo x >d/b",
		"multi-pack index":   twoCommits + "git repack -qd; echo x >>a; commit; git repack -qd --write-midx; git repack -qd --cruft; echo x >>a",
		"index without pack": twoCommits + "git repack -q; rm .git/objects/pack/*.pack; echo x >>a",
		"any case":           twoCommits + "git config core.ignoreCase true; mkdir D; touch A D/B D/c",
		"stale .git file":    twoCommits + "mkdir w; echo 'gitdir: gone' >w/.git; touch w/f",
		"submodule":          twoCommits + "git clone -q . ../sub; git -c protocol.file.allow=always submodule -q add ../sub s; commit; git -C s checkout -q HEAD~; echo x >>s/a; touch s/u",
		"nested":             twoCommits + "git init -q inner; touch inner/f",
		"CRLF":               twoCommits + `echo '* text=auto eol=crlf' >.gitattributes; git config core.safecrlf false; sed -i 's/$/\r/' a d/b; printf 'x\r\n' >>a`,
		"types":              twoCommits + "rm -r a d; ln -s x a; echo file >d",
		"same size, time":    twoCommits + "cp -p a ../old; sleep 1; sed -i s/17/71/ a; touch -r ../old a",
		"included config":    twoCommits + `printf '[include]\npath = more\n' >~/.gitconfig; printf '[diff]\ncontext = "1" ; c\n' >~/more; echo x >>a`,
		"merging":            conflict + "git merge side || :",
		"rebasing":           conflict + "git rebase side || :",
		"cherry-picking":     conflict + "git cherry-pick side || :",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			newSite(t, setup).compare(overview)
		})
	}
}

func TestReferencesThatLieElsewhere(t *testing.T) {
	t.Parallel()
	newSite(t, twoCommits+`commit three; commit four; git branch old HEAD~3; set -- $(git rev-list HEAD); git replace $2 $3; git replace $3 old
git worktree add -q --detach ../w old; git -C ../w update-ref refs/bisect/bad main; git -C ../w update-ref refs/worktree/x main
git init -q ../empty; echo '*' >../rules; ln -s ../rules .gitignore`).compare(`
git log --format='%s%d'; git --no-replace-objects log --format='%s%d'
cd ../w; git rev-parse main-worktree/HEAD worktrees/w/HEAD refs/worktree/x --git-path info/sparse-checkout; git for-each-ref
id=$(git rev-parse HEAD); cd ../empty; GIT_ALTERNATE_OBJECT_DIRECTORIES=$HOME/repo/.git/objects git log --oneline $id
git status -s`)
}

// Each script changes the overlay first, and then the host's files in the same way.
func TestChangesInTheOverlay(t *testing.T) {
	newSite(t, twoCommits).compare(`
sed -i s/17/71/ a; chmod +x d/b; echo x >new; git status -s; git diff
git diff >../p; git apply -Rv ../p; git status -s; git apply --check -R ../p
sed -i 1i0 a; git apply -v ../p; git diff --stat --summary
git diff HEAD~ HEAD | git apply -R; cat a
printf -- '--- /dev/null\n+++ b/x/y\n@@ -0,0 +1 @@\n+z \n' | git apply; cat x/y
printf -- '--- /dev/null\n+++ b/../y\n@@ -0,0 +1 @@\n+z\n' | git apply
mv d e; git status -s; git diff --name-status`)
}

func TestLineEndingsAreListed(t *testing.T) {
	newSite(t, `printf 'a\n' >lf; printf 'a\r\n' >crlf; printf 'a\r\nb\n' >mixed; printf a >none; printf '\0\n' >bin; : >empty; ln -s lf link; cp lf gone; commit
rm gone; cp crlf lf; cp crlf new; printf '%s\n' 'lf text' 'crlf eol=crlf' 'mixed text=auto eol=lf' 'bin binary' 'none text=auto' 'new crlf=input' >.gitattributes`).
		compare("git ls-files --eol -co\ngit ls-files --eol -st lf")
}

func TestWhatCannotBeDoneSaysWhy(t *testing.T) {
	for _, c := range []struct {
		setup, script, message string
		status                 int
	}{
		{"", "git commit -am x", "host rule", 126},
		{"", "git hash-object -w a", "host rule", 126},
		{"", "git restore a", "git apply -R", 126},
		{"echo /elsewhere >.git/objects/info/alternates; rm -rf .git/objects/??", "git log", "/elsewhere cannot be read", 128},
		{"", "git fsck", "not supported", 128},
		{"rm -rf .git; git init -q --object-format=sha256", "git status", "SHA-256", 128},
		{"git config extensions.refStorage reftable", "git status", "reftable", 128},
		{"git init -q --object-format=sha256 s; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),s", "git status", "SHA-256", 128},
		{"git update-index --split-index", "git status", "split index", 128},
		{"rm -rf .git; echo 'gitdir: /elsewhere/.git' >.git", "git status", "mounts", 128},
		{"git config filter.f.clean cat; echo 'a filter=f' >.gitattributes; echo x >>a", "git diff", "filter 'f'", 128},
		{"git config uploadpack.allowFilter true; cd ..; mv repo o; git clone -q --filter=blob:none file://$PWD/o repo", "git diff HEAD~", "partial clone", 128},
		{"git config uploadpack.allowFilter true; cd ..; mv repo o; git clone -q --filter=blob:none file://$PWD/o repo", "echo HEAD~:a | git cat-file --batch-check", "partial clone", 128},
	} {
		got := newSite(t, twoCommits+c.setup).sandbox(c.script)
		if got.status != c.status || !strings.Contains(got.stderr, c.message) {
			t.Errorf("after %q, %s gave %+v", c.setup, c.script, got)
		}
	}
}

func TestHiddenPathsStayHidden(t *testing.T) {
	s := newSite(t, twoCommits+"seq -f 'hush%g' 9 | tee .env >d/.env; commit; echo hush >>.env; echo x >>a; commit; echo hush >>d/.env; git add d")
	for _, script := range []string{
		"status -v --ignored", "diff", "diff HEAD~3", "diff -C -C HEAD~3 HEAD", "diff HEAD~3:d HEAD:d", "log -p --stat", "show", "ls-files -s", "ls-tree -r HEAD",
		"ls-tree HEAD:d", "cat-file -p HEAD:d", "cat-file tree HEAD", "grep h", "grep --cached h", "grep h HEAD", "--work-tree=/tmp diff HEAD~3 HEAD",
	} {
		got := s.sandbox("git "+script, ".env")
		if got.stderr != "" || strings.Contains(got.stdout, ".env") || strings.Contains(got.stdout, "hush") {
			t.Errorf("git %s gave %+v", script, got)
		}
	}
	for _, script := range []string{"show HEAD:.env", "cat-file -p :d/.env", "rev-parse --verify HEAD:d/.env", "blame HEAD -- .env"} {
		if got := s.sandbox("git "+script, ".env"); got.status != 128 || got.stdout != "" {
			t.Errorf("git %s gave %+v", script, got)
		}
	}
}

func TestDamageGivesAnErrorOrTheRightAnswer(t *testing.T) {
	s := newSite(t, twoCommits+"git gc -q; echo x >>a; commit")
	const script = "git status -s && git log -p main"
	want := s.sandbox(script)
	var files []string
	for _, pattern := range []string{"objects/pack/*.pack", "objects/pack/*.idx", "objects/??/*", "index", "refs/heads/main"} {
		matches, _ := filepath.Glob(s.root + "/repo/.git/" + pattern)
		files = append(files, matches...)
	}
	for _, name := range files {
		sound, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		replace := func(data []byte) {
			if err := errors.Join(os.Remove(name), os.WriteFile(name, data, 0o644)); err != nil {
				t.Fatal(err)
			}
		}
		for at := 0; at < len(sound); at += 1 + len(sound)/23 {
			flipped := slices.Clone(sound)
			flipped[at] ^= 0x11
			for _, data := range [][]byte{flipped, sound[:at]} {
				replace(data)
				if got := s.sandbox(script); got != want && (got.status != 128 || !strings.HasPrefix(got.stderr, "fatal: ")) {
					t.Errorf("%s damaged at %d gave %+v", name, at, got)
				}
			}
		}
		replace(sound)
	}
}
