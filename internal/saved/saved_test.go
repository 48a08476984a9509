package saved

import (
	"strings"
	"testing"
)

func TestWhatPastingLeavesIsAFaultOnlyInAKeyword(t *testing.T) {
	for script, want := range map[string]string{
		"if\u00a0true; then :; fi":                 "no-break space",
		"x=1\n\u00a0\u00a0while :; do :; done":     "no-break space",
		"\t\x1b[1m\x1b[32mif\x1b[0m :; then :; fi": "colour codes",
		"\x1b[32mfor i in 1; do :; done":           "colour codes",
		"if :; then echo '1\u00a0kg \x1b[0m'; fi":  "",
		"cat <<E\n\x1b[31mfailed\n10\u00a0kg\nE":   "",
		"\x1b[":                                    "",
	} {
		if got := Fault(script); !strings.Contains(got, want) || IsFault(got) != (want != "") {
			t.Errorf("%q: got %q, want %q", script, got, want)
		}
	}
}
