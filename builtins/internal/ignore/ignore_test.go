package ignore

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestWildmatch(t *testing.T) {
	for _, c := range []struct {
		pattern, text string
		flags         Flags
		want          bool
	}{
		{"a*c", "a/b/c", 0, true},
		{"a*c", "a/b/c", Pathname, false},
		{"a**c", "a/c", Pathname, false},
		{"a/**", "a", Pathname, false},
		{"a/**/c", "a/c", Pathname, true},
		{"**/c", "a/bc", Pathname, false},
		{"[]a]", "]", 0, true},
		{"[!a-c]", "/", Pathname, false},
		{"[a-]", "-", 0, true},
		{`[\]]`, "]", 0, true},
		{"[[:digit:]x]", "7", 0, true},
		{"[[:upper:]]", "a", CaseFold, true},
		{"[a", "[a", 0, false},
		{`a\`, `a\`, 0, false},
		{"??", "é", 0, true},
		{strings.Repeat("*a", 40) + "b", strings.Repeat("a", 200), 0, false},
	} {
		if got := Wildmatch(c.pattern, c.text, c.flags); got != c.want {
			t.Errorf("Wildmatch(%q, %q, %d) = %v", c.pattern, c.text, c.flags, got)
		}
	}
}

func TestWildmatchAgreesWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "*", "**", "a*", "*b", "?", "*a*b", "a**b"}), 1, 5).Draw(t, "names")
		var expr string
		for i, name := range names {
			last := i == len(names)-1
			switch {
			case name == "**" && last:
				expr += ".*"
			case name == "**":
				expr += "(.*/)?"
			default:
				if expr += strings.NewReplacer("*", "[^/]*", "?", "[^/]").Replace(name); !last {
					expr += "/"
				}
			}
		}
		pattern, text := strings.Join(names, "/"), rapid.StringMatching(`[ab]{1,3}(/[ab]{1,3}){0,5}`).Draw(t, "text")
		if got := Wildmatch(pattern, text, Pathname); got != regexp.MustCompile("^"+expr+"$").MatchString(text) {
			t.Fatalf("Wildmatch(%q, %q) = %v", pattern, text, got)
		}
	})
}

func TestTreeNamesTheDecidingRule(t *testing.T) {
	files := map[string]string{
		"":       "# logs\r\n*.log  \r\nbuild/\r\n/top\r\n",
		"src/":   "!keep.log\ngen/*.go\n",
		"build/": "!*\n",
	}
	load := func(dir string) *List { return Parse(dir+".gitignore", []byte(files[dir])) }
	tree := NewTree(load, Parse("exclude", []byte("*.tmp\n!a.log")))
	for path, want := range map[string]Rule{
		"a.log":          {Source: ".gitignore", Line: 2, Pattern: "*.log"},
		"src/x/keep.log": {Source: "src/.gitignore", Line: 1, Pattern: "!keep.log"},
		"src/gen/a.go":   {Source: "src/.gitignore", Line: 2, Pattern: "gen/*.go"},
		"build/x/y":      {Source: ".gitignore", Line: 3, Pattern: "build/"},
		"src/a.tmp":      {Source: "exclude", Line: 1, Pattern: "*.tmp"},
		"src/top":        {},
		"src/build":      {},
	} {
		var got Rule
		if r := tree.Match(path, false); r != nil {
			got = Rule{Source: r.Source, Line: r.Line, Pattern: r.Pattern}
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}
