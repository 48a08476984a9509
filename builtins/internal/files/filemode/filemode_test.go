package filemode

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
)

func anyMode(t *rapid.T, label string) abi.Mode {
	return abi.ModeRegular | abi.Mode(rapid.IntRange(0, int(abi.ModePerm)).Draw(t, label))
}

func TestTheLettersOfAListingSetThatMode(t *testing.T) {
	spell := strings.NewReplacer("-", "", "s", "xs", "S", "s", "t", "xt", "T", "t").Replace
	rapid.Check(t, func(t *rapid.T) {
		want := anyMode(t, "want")
		letters := String(want)
		text := "u=" + spell(letters[1:4]) + ",g=" + spell(letters[4:7]) + ",o=" + spell(letters[7:])
		change, ok := Parse(text)
		if got := change.Apply(anyMode(t, "before"), 0o22); !ok || got != want.Perm() {
			t.Fatalf("%s gives %o, %v", text, got, ok)
		}
	})
}

func TestAnyTextChangesOnlyPermissions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		change, _ := Parse(rapid.StringMatching(`[ugoa+=,rwxXst078-]{0,8}`).Draw(t, "text"))
		if got := change.Apply(anyMode(t, "before"), 0o22); got != got.Perm() {
			t.Fatalf("got %o", got)
		}
	})
}
