package shell

import (
	"regexp"
	"testing"

	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// The rewrites lean on how the Runner treats the status that an exec handler returns, an empty
// statement and an else. This fails first if a new version of the library changes any of that.
func TestTheRunnerFollowsItsOps(t *testing.T) {
	for text, want := range map[string]string{
		"a=0; b=1; c=0":            "abc",
		"a=1 && b=0 || c=0 && d=0": "acd",
		"if a=1; then b=0; elif c=0; then d=0; else e=0; fi":     "acd",
		"if a=1; then b=0; else { c=1; d=0; }; fi; e=0":          "acde",
		"a=0; if b=1; then c=0; fi && d=0":                       "abd",
		"if a=1 && b=0; then c=0; elif d=1; then e=0; fi || f=0": "ad",
		"a=1; if b=0; then c=1; fi || d=0":                       "abcd",
		"a=0; b=0 && { c=9; d=0; }; e=0":                         "abc",
	} {
		source := script.Parse(text, 1)
		b := compile(source, source.Lines[0], place{})
		var got string
		for i, name := range opNames(text) {
			b.ops[i].act = func(sh *shell) {
				got += name[:1]
				if sh.status = int(name[2] - '0'); sh.status == 9 {
					sh.flow = exiting
				}
			}
		}
		if (&shell{instance: new(instance)}).run(b); got != want {
			t.Errorf("%s ran %s, not %s", text, got, want)
		}
	}
}

// opNames returns the assignments of text, which are its ops in order.
func opNames(text string) []string { return regexp.MustCompile(`\w=\d`).FindAllString(text, -1) }
