package gittest

import (
	"strings"
	"testing"
)

const configured = `mkdir d; printf 'a b\n\n1\n2\n3\n4\n5\n6\n7\n8\n9\nz\n' | tee a d/b >c; printf 'd\nc\n' >.git/order; commit one
git branch side; echo side >s; git add s; git commit -qm $'caf\xc3\xa9\n\nFixes: 1'; git checkout -q side; seq 40 >>c; commit; git checkout -q main; git merge -q side -m merge
git notes add -m first; git notes --ref=other add -m second; for t in 1.0 1.0-rc1 1.0-rc10 1.0-rc2 1.0-beta 1.0-x 1.1-pre 1.1; do git tag v$t; done
git remote add origin ~/repo; git update-ref refs/remotes/origin/up HEAD~; git branch -qu origin/up; git update-ref refs/remotes/origin/main side
git clone -q . ../sub; git -c protocol.file.allow=always submodule -q add ../sub m; commit; git -C m checkout -q HEAD~
touch u; git stash -qu; git mv s t; sed -i 's/a b/a,c b/; s/z/     y\n=========/' a d/b c; git add c; touch u v D; printf '[x]\ny=1\n' >~/more
`

func TestSettingsHaveGitsEffect(t *testing.T) {
	t.Parallel()
	newSite(t, configured).compare(`
g() { git -c diff.mnemonicPrefix "$@"; }; g diff; g diff -R --cached; g diff HEAD a; g diff HEAD~2 HEAD; g diff --no-index a c; g diff HEAD:c a; g status -v
cd d; g() { git -c diff.relative "$@"; }; g diff --stat; g diff --no-relative --stat; g log --raw; g status -s; g ls-files -m ..
git -c diff.interHunkContext=9 -c diff.suppressBlankEmpty diff; git -c diff.statGraphWidth=9 diff --stat HEAD~3; git -c core.bigFileThreshold=9 diff HEAD~3 HEAD c
cd d; git -c diff.orderFile=.git/order diff --stat HEAD; git -c diff.orderFile=nope diff
git -c diff.wordRegex='[a-z]+' diff --word-diff a; git -c core.whitespace=indent-with-non-tab,tabwidth=4 diff --check
echo '* diff=x conflict-marker-size=9' >.git/info/attributes; git -c diff.x.funcname='^\(3\)' -c diff.x.wordRegex=. diff --word-diff; git diff --check; rm .git/info/attributes
git -c diff.renames=false -c status.renames status -s; git -c status.renames=false status -s
g() { git -c status.aheadBehind=false status "$@"; }; g; g -sb; g --porcelain=v2 -b; g --porcelain=v2 -b --no-ahead-behind; g -sb --ahead-behind
g() { git -c submodule.m.ignore=all "$@"; }; g diff --stat HEAD~; g show --stat; g status -s; git -c diff.ignoreSubmodules=all -c submodule.m.ignore=none diff --stat
git -c versionsort.suffix=-beta -c versionsort.suffix=-rc tag --sort=v:refname; git -c versionsort.suffix=-rc -c versionsort.suffix= -c tag.sort=-v:refname tag --sort=objecttype
git -c column.ui=auto branch; git -c column.ui=always tag --no-column; git -c column.ui=always -c column.status=never status; git -c column.ui=plain tag
git -c notes.displayRef='refs/notes/*' log -2; git -c core.notesRef=refs/notes/other log -2; GIT_NOTES_DISPLAY_REF=refs/notes/other git log -2 --format=%N
git -c log.diffMerges=first-parent log -m --stat; git -c log.diffMerges=cc log --diff-merges=on -2; git -c log.diffMerges=cc log -m -2; git -c log.showSignature log -1
git -c log.initialDecorationSet=all log --all --format=%d; git -c stash.showIncludeUntracked stash show
git -c grep.extendedRegexp grep 'x|y'; git -c grep.patternType=fixed grep -c .; git -c grep.patternType=fixed grep -Gc .; git -c grep.extendedRegexp log --grep='one|two'
cd d; git -c grep.column -c grep.fullName grep b
git diff a | git -c apply.whitespace=error apply -R --check; git diff a | sed 's/^+a,c b/+a,c  b/' | git -c apply.ignoreWhitespace=change apply -R --check
for m in simple current upstream nothing; do git -c push.default=$m rev-parse --abbrev-ref @{push}; git -c push.default=$m branch --format='%(push)'; done
git -c remote.origin.push=refs/heads/side:refs/heads/up rev-parse --abbrev-ref side@{push} @{push}; git -c branch.side.remote=. -c branch.side.merge=main branch -vv
for u in '/**/repo' '/*'; do git -c "includeIf.hasconfig:remote.*.url:$u.path=$HOME/more" config x.y; done; GIT_CONFIG=~/more git config -l
GIT_ICASE_PATHSPECS=1 git ls-files A; GIT_GLOB_PATHSPECS=1 git ls-files '*b'; GIT_NOGLOB_PATHSPECS=1 git ls-files '*b' ':(glob)?'`)
}

func TestSettingsThatWouldChangeTheOutputAreRefused(t *testing.T) {
	t.Parallel()
	s := newSite(t, configured+`echo 'a diff=pascal' >.git/info/attributes
git update-ref refs/heads/signed $(git cat-file commit HEAD | sed '/^committer/a gpgsig x' | git hash-object -wt commit --stdin)`)
	for _, script := range []string{
		"git -c column.ui=always branch", "git -c column.tag=row tag", "git -c column.ui=column,dense status",
		"git -c status.displayCommentPrefix status", "git -c status.submoduleSummary status", "git -c diff.submodule=log diff m",
		"git -c log.showSignature log signed", "git -c log.diffMerges=remerge log -m", "git -c submodule.recurse grep x",
		"git -c i18n.logOutputEncoding=latin1 log", "git -c i18n.commitEncoding=latin1 blame HEAD s",
		"git -c trailer.separators=# log --format='%(trailers)'", "git -c trailer.a.key=B shortlog --group=trailer:a HEAD",
		"git -c core.commentChar=F tag --format='%(trailers)'",
		"git diff a", "git -c diff.pascal.xfuncname=. diff --word-diff a", "GIT_DIFF_OPTS=-u0 git diff c",
	} {
		if got := s.sandbox(script); got.status == 0 || !strings.Contains(got.stderr, "not supported in nacre") {
			t.Errorf("%s gave %+v", script, got)
		}
	}
	if got := s.sandbox("git -c diff.external=x diff d"); !strings.Contains(got.stderr, "does not run") {
		t.Errorf("an external diff gave %+v", got)
	}
}

// Each line is a candidate for the heading of a hunk of its own.
func TestHunkHeadingsOfEachLanguage(t *testing.T) {
	t.Parallel()
	newSite(t, `while IFS= read -r line; do printf '%s\n;\n' "$line"; done >../lines <<'END'
f() {
  function g ((x))
function h
function k() { :; }
int main(void)
label: // c
  public static async Task<int[]> Run(int x)
  private List<T> Items
  internal partial class A : B
  namespace N.M
  if (x) y(
  returned thing(a,
  public <T> Map<A, B> get(int a) {
  abstract void gone();
  public final class C extends D {
enum E
a.b > #c {
@media print {
  color: red;
  defp go(x) do
  test "it" do
func (r *R) M() {
	type T struct { // c
 <h2 id=a>Title</h2>
  override suspend fun run() {
 ## Heading
- (NSString *)name:(id)x {
@interface Foo : Bar
package A::B;
sub a_b ($x) :lvalue { # c
sub decl;
BEGIN {
=head1 NAME
  final protected function f($a)
abstract class K
  async  def f():
  module M
pub(crate) unsafe fn f<T>(x: T) {
extern "C" fn g();
\subsubsection*{S}
END
for l in bash cpp csharp css elixir golang html java kotlin markdown objc perl php python ruby rust tex unknown; do cp ../lines $l; echo "$l diff=$l" >>.gitattributes; done
commit; sed -i 's/^;$/;;/' *`).compare("git diff -U0")
}
