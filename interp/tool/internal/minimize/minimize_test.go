package minimize

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite testdata/*.want")

// A sample is a file testdata/NAME.txt: a line "# VERSION", a line "$ COMMAND", and then what that
// version of the real program printed, with the machine's paths replaced.
type sample struct {
	name   string
	words  []string
	output []byte
}

func readSample(t testing.TB, name string) sample {
	t.Helper()
	parts := strings.SplitN(readFile(t, name+".txt"), "\n", 3)
	return sample{name, strings.Fields(parts[1])[1:], []byte(parts[2])}
}

func readFile(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func samples(t testing.TB) []sample {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	var all []sample
	for _, path := range paths {
		all = append(all, readSample(t, strings.TrimSuffix(filepath.Base(path), ".txt")))
	}
	return all
}

func TestSamples(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			got, changed := Minimize(s.words, s.output)
			if changed == bytes.Equal(got, s.output) {
				t.Errorf("changed = %v, wrongly", changed)
			}
			if *update {
				if err := os.WriteFile(filepath.Join("testdata", s.name+".want"), got, 0o644); err != nil {
					t.Fatal(err)
				}
			}
			if want := readFile(t, s.name+".want"); string(got) != want {
				t.Errorf("got:\n%s\nwant:\n%s", got, want)
			}
		})
	}
}
