package minimize

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// However a sample is cut up, lines that no runner prints all survive, in order.
func TestForeignLinesSurvive(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range samples(t) {
		for range 50 {
			lines := strings.Split(string(s.output), "\n")
			for range random.IntN(4) {
				i, j := random.IntN(len(lines)), random.IntN(len(lines))
				lines[i], lines[j] = lines[j], lines[i][:random.IntN(len(lines[i])+1)]
			}
			for n := range 5 {
				foreign := strings.Repeat(" ", random.IntN(7)) + "<foreign \xff" + strconv.Itoa(n) + ">"
				lines = slices.Insert(lines, random.IntN(len(lines)+1), foreign)
			}
			output := []byte(strings.Join(lines, "\n"))
			got, _ := Minimize(s.words, output)
			if !slices.Equal(foreignLines(got), foreignLines(output)) {
				t.Fatalf("%s: a line is lost from:\n%s\nin:\n%s", s.name, output, got)
			}
		}
	}
}

func foreignLines(text []byte) []string {
	return without(strings.Split(string(text), "\n"), func(line string) bool { return !strings.Contains(line, "<foreign") })
}

func FuzzMinimize(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(strings.Join(s.words, " "), s.output)
	}
	f.Fuzz(func(t *testing.T, command string, output []byte) {
		before := bytes.Clone(output)
		got, changed := Minimize(strings.Split(command, " "), output)
		switch {
		case !bytes.Equal(output, before):
			t.Error("the input was modified")
		case changed && len(got) >= len(output):
			t.Errorf("%d bytes became %d", len(output), len(got))
		case !changed && !bytes.Equal(got, output):
			t.Errorf("unchanged, yet %q", got)
		}
	})
}
