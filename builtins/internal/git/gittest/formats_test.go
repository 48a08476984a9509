package gittest

import (
	"strings"
	"testing"
)

func TestARefusedFormatIsNamed(t *testing.T) {
	const sha256OnABranch = "rm -rf .git; git init -q --object-format=sha256; git config --global includeIf.onbranch:main.path more\n" +
		"git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m one\n"
	for setup, want := range map[string]string{
		sha256OnABranch:                         "SHA-256",
		sha256OnABranch + "git pack-refs --all": "SHA-256",
		twoCommits + "git gc -q; cd .git/objects/pack; tee {1..550}.idx <*.idx >/dev/null; tee {551..1100}.idx <1.idx >/dev/null; touch {1..1100}.pack": "git gc",
	} {
		if got := newSite(t, setup).sandbox("git log"); got.status != 128 || !strings.Contains(got.stderr, want) {
			t.Errorf("after %q: got %+v, want %q", setup, got, want)
		}
	}
}

func TestAnIncludeGoesByTheBranchThatHEADLeadsTo(t *testing.T) {
	s := newSite(t, twoCommits+`git config includeIf.onbranch:main.path ../../more; git config -f ../more on.main yes`)
	for _, move := range []string{":", "git symbolic-ref refs/heads/alias refs/heads/main; git symbolic-ref HEAD refs/heads/alias", "git checkout -q --detach"} {
		s.prepare(move)
		s.compare("git config on.main")
	}
}
