package glob

import (
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		flags         Flags
		want          bool
	}{
		{"", "", 0, true},
		{"*.go", "a/b.go", 0, true},
		{"*.go", "a/b.go", Pathname, false},
		{"*/*.go", "a/b.go", Pathname, true},
		{"a*a", "a", 0, false},
		{"*", ".x", Period, false},
		{"*.x", ".x", Period, false},
		{"[.]x", ".x", Period, false},
		{"a/?x", "a/.x", Period, true},
		{"a/?x", "a/.x", Period | Pathname, false},
		{`\*`, "*", 0, true},
		{`\*`, `\x`, NoEscape, true},
		{`a\`, `a\`, 0, false},
		{"É[a-c]", "éB", CaseFold, true},
		{"a*c", "abc/d", LeadingDir, true},
		{"a", "ab/c", LeadingDir, false},
		{"?", "é", 0, true},
		{"??", "é", Bytes, true},
		{"caf?", "caf\xe9", 0, true},
		{"\xe8", "\xe9", CaseFold, false},
		{"[]a]", "]", 0, true},
		{"[!]a]", "b", 0, true},
		{"[^a-]", "-", 0, false},
		{`[\]]`, "]", 0, true},
		{"[a", "[a", 0, true},
		{"[[:upper:][:digit:]]", "7", 0, true},
		{"[![:odd:]]", "7", 0, false},
		{"[[.-.][=a=]]", "a", 0, true},
		{strings.Repeat("*a", 100) + "*b?", strings.Repeat("a", 1000), 0, false},
	} {
		if got := Match(c.pattern, c.name, c.flags); got != c.want {
			t.Errorf("Match(%q, %q, %b) = %v", c.pattern, c.name, c.flags, got)
		}
	}
}

func joined(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 6), func(s []string) string { return strings.Join(s, "") })
}

func TestPathnameAgreesWithPackagePath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pattern := joined("a", "b", "/", "*", "*", "?", "[ab]", `\*`).Draw(t, "pattern")
		name := joined("a", "b", "/", "*").Draw(t, "name")
		if want, _ := path.Match(pattern, name); Match(pattern, name, Pathname) != want {
			t.Fatalf("want %v", want)
		}
	})
}

func FuzzEscapedNameMatchesItself(f *testing.F) {
	f.Add("[[:a\xff-[.\\", uint8(0))
	f.Add(".a/[!", uint8(Period|Pathname))
	f.Fuzz(func(t *testing.T, name string, flags uint8) {
		Match(name, name, Flags(flags)) // as a pattern, any bytes must be safe
		escaped := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`).Replace(name)
		if !Match(escaped, name, Flags(flags)&^NoEscape) {
			t.Errorf("%q does not match %q", escaped, name)
		}
	})
}
