package gittest

import (
	"fmt"
	"strings"
	"testing"
)

func TestCleanListsWhatItWouldRemove(t *testing.T) {
	s := newSite(t, `mkdir src; printf '*.log\nbuild/\n' >.gitignore; touch src/a.c; commit
mkdir -p build/deep new/deep empty logs mixed src/gen; git init -q nested; ln -s src link
touch x a.log 'é f' build/deep/o new/f new/deep/g logs/b.log mixed/c.log mixed/c src/b.c src/b.log src/gen/g`)
	var scripts strings.Builder
	for _, flags := range []string{"", "-d", "-x", "-dx", "-X", "-dX", "-dff", "-d -e '*.c'", "-dx -e f"} {
		for _, place := range [][2]string{{".", ""}, {".", "."}, {".", "new build"}, {"src", ""}} {
			fmt.Fprintf(&scripts, "cd %s; git clean -n %s %s\n", place[0], flags, place[1])
		}
	}
	s.compare(scripts.String() + `git clean -nq
git clean -nxX
git clean -n '*.c'; git clean -ndx '*.log'
cd new; git clean -n; cd deep; git clean -n
git log -2 --reverse --pretty=email --stat -p`)
	if got := s.sandbox("git clean -nX '*.c'"); got.stdout != "" || !strings.Contains(got.stderr, "-X with a pattern") {
		t.Errorf("-X with a pattern gave %+v", got)
	}
	if got := s.sandbox("cd new; git clean -nd"); got.stdout != "Would remove deep/\nWould remove f\n" {
		t.Errorf("in an untracked directory it gave %+v", got)
	}
	if got := s.sandbox("git clean -f; echo $?; ls x"); got.stdout != "126\nx\n" {
		t.Errorf("without -n it gave %+v", got)
	}
}
