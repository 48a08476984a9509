package width

import "testing"

func TestRune(t *testing.T) {
	for want, runes := range map[int]string{
		-1: "\t\n\x7f\u0085\u0378\u2028",
		0:  "\x00\u0301\u200b\u1160\ufeff",
		1:  "a é\u00ad\u0600\ue000→\ufffd",
		2:  "日한Ａ😀\u4dc0\u3000",
	} {
		for _, r := range runes {
			if got := Rune(r); got != want {
				t.Errorf("Rune(%U) = %d, want %d", r, got, want)
			}
		}
	}
}

func TestString(t *testing.T) {
	for text, want := range map[string]int{"": 0, "a\tb": 2, "e\u0301日": 3, "\xff\xfe": 2} {
		if got := String(text); got != want {
			t.Errorf("String(%q) = %d, want %d", text, got, want)
		}
	}
}
