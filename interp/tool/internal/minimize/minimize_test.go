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

// between returns the part of text from the first from up to the next to.
func between(t *testing.T, text []byte, from, to string) string {
	t.Helper()
	_, rest, found := strings.Cut(stripEscapes(string(text)), from)
	part, _, ended := strings.Cut(rest, to)
	if !found || !ended {
		t.Fatalf("no %q followed by %q", from, to)
	}
	return from + part
}

// The failures quote lines that look like passes.
func TestFailuresAreKeptWhole(t *testing.T) {
	for _, c := range []struct{ sample, from, to string }{
		{"go-test-verbose", "=== RUN   TestTotal/two_items", "    --- PASS: TestTotal/empty"},
		{"go-test-verbose", "    --- FAIL: TestTotal/two_items", "=== RUN"},
		{"go-test-verbose", "=== CONT  TestStock", "=== CONT"},
		{"go-test", "debug: rounding", "?"},
		{"go-test-panic", "panic: ", "=== RUN"},
		{"go-test-build", "# example", "=== RUN"},
		{"go-vet", "vetted/", "missing"},
		{"cargo-test", "failures:", "Doc-tests"},
		{"cargo-test-nocapture", "test tests::total", "error: test failed"},
		{"pytest", "= FAILURES", "1 warning in"},
		{"pytest-verbose", "= FAILURES", "= PASSES"},
		{"jest-npm", "FAIL", "PASS"},
		{"jest-verbose", "● cart", " PASS"},
		{"vitest", "stdout |", "❯"},
		{"vitest-verbose", "Failed Tests", "Duration"},
		{"bun-test", "loading", "(skip)"},
		{"bun-test-color", "loading", "»"},
		{"eslint", "/src", "fixable"},
		{"tsc", "a.ts", "starting at"},
	} {
		s := readSample(t, c.sample)
		got, changed := Minimize(s.words, s.output)
		if want := between(t, s.output, c.from, c.to); !changed || !strings.Contains(string(got), want) {
			t.Errorf("%s: changed = %v, text:\n%s\nwant within it:\n%s", c.sample, changed, got, want)
		}
	}
}

func TestGoTestLosesNineTenths(t *testing.T) {
	s := readSample(t, "go-test-verbose")
	if got, _ := Minimize(s.words, s.output); len(got)*10 > len(s.output) {
		t.Errorf("kept %d of %d bytes", len(got), len(s.output))
	}
}

func TestCommands(t *testing.T) {
	for _, c := range []struct {
		sample       string
		known, other []string
	}{
		{"go-test",
			[]string{"/usr/local/go/bin/go test", "go -C sub test", "env CGO_ENABLED=0 go test"},
			[]string{"", "go", "go -C", "go run test", "go test -json", "go test -json=true", "go test -list .", "cat log", "pytest", "npm test"}},
		{"cargo-test",
			[]string{"cargo +nightly t"},
			[]string{"cargo run", "cargo test --message-format=json", "cargo test -- --list"}},
		{"pytest",
			[]string{".venv/bin/pytest", "python3.12 -W error -m pytest", "uv run --with x pytest", "uv run python -m pytest"},
			[]string{"python pytest", "python run.py -m pytest", "uv run", "uv add pytest", "pytest --co"}},
		{"jest-verbose",
			[]string{"bunx jest", "npx -y jest@30", "npm exec -- jest", "yarn jest", "npm --silent run unit"},
			[]string{"jest --json", "npm test -- --json", "npm install jest", "npx cowsay jest"}},
		{"vitest", []string{"npm test", "pnpm exec vitest"}, []string{"jest"}},
		{"bun-test", []string{"bun run test"}, []string{"bun test.js"}},
		{"eslint", []string{"npm run lint"}, []string{"eslint --print-config a.js"}},
		{"tsc", []string{"npx -p typescript tsc"}, []string{"tsc --showConfig"}},
	} {
		s := readSample(t, c.sample)
		for _, command := range c.known {
			if got, _ := Minimize(strings.Fields(command), s.output); string(got) != readFile(t, c.sample+".want") {
				t.Errorf("%q on %s gave:\n%s", command, c.sample, got)
			}
		}
		for _, command := range c.other {
			if got, changed := Minimize(strings.Fields(command), s.output); changed || !bytes.Equal(got, s.output) {
				t.Errorf("%q changed %s", command, c.sample)
			}
		}
	}
}

func TestLines(t *testing.T) {
	const head = "a.go:1:1: bad\n"
	for _, c := range []struct{ name, output, want string }{
		{"repeats", head + "again\nagain\nagain\nagain\n", head + "again (×4)\n"},
		{"short repeats", head + "}\n}\n", head + "}\n}\n"},
		{"blank lines", head + strings.Repeat("    \n", 9), head + strings.Repeat("    \n", 9)},
		{"hyperlink", head + "\x1b]8;;file:///a\x1b\\a\x1b]8;;\a\n", head + "a\n"},
		{"unfinished escape", head + "\x1b[1m\xff\x00\x1b]8;rest\n", head + "\xff\x00\x1b]8;rest\n"},
		{"terminal", "a.go:1:1: bad\r\nb\r\n", head + "b\n"},
		{"carriage return in data", head + "b\r\n", head + "b\r\n"},
		{"unrecognised", "\x1b[1mwhat\nagain\nagain\nagain\n", "\x1b[1mwhat\nagain\nagain\nagain\n"},
		{"empty", "", ""},
	} {
		if got, _ := Minimize([]string{"go", "vet"}, []byte(c.output)); string(got) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTidy(t *testing.T) {
	const again = "again\nagain\nagain\n"
	for output, want := range map[string]string{
		"\x1b[31mred\x1b[0m": "red", again: "again (×3)\n",
		"": "", "a\r\nb\r\n": "a\r\nb\r\n", again + "\xff": again + "\xff", again + "\x00": again + "\x00",
	} {
		if got, changed := Tidy([]byte(output)); string(got) != want || changed != (want != output) {
			t.Errorf("%q: got %q, %v, want %q", output, got, changed, want)
		}
	}
}
