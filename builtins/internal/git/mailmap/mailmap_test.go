package mailmap

import "testing"

func TestLookup(t *testing.T) {
	var m Map
	m.Add("# <comment@x>\nAda <a@x>\n<new@x> <A@x>\nBob <b@x> old <shared@x>\nmalformed <\n")
	for _, c := range [][4]string{
		{"any", "a@X", "Ada", "new@x"},
		{"OLD", "shared@x", "Bob", "b@x"},
		{"other", "shared@x", "other", "shared@x"},
		{"n", "comment@x", "n", "comment@x"},
	} {
		if name, email := m.Lookup(c[0], c[1]); name != c[2] || email != c[3] {
			t.Errorf("Lookup(%q, %q) = %q, %q, want %q, %q", c[0], c[1], name, email, c[2], c[3])
		}
	}
}
