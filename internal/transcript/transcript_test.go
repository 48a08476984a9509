package transcript_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/transcript"
)

const sample = `# A comment.
-- f --
a

b

-- "new\nline" -- "\xff"

=== a case
~ gap: a reason
$ one
> two
`

func TestParse(t *testing.T) {
	got, err := transcript.Parse(sample)
	if err != nil {
		t.Fatal(err)
	}
	if want := []transcript.File{{Name: "f", Data: "a\n\nb\n"}, {Name: "new\nline", Data: "\xff"}}; !slices.Equal(got.Files, want) {
		t.Errorf("files %q, want %q", got.Files, want)
	}
	if c := got.Cases[0]; c.Name != "a case" || c.Script != "one\ntwo" || c.Gap != "a reason" {
		t.Errorf("case %+v", c)
	}
}

func TestAnyAnswerSurvivesRecording(t *testing.T) {
	stream := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]byte("a |:\"\\\n\n\r\t\x00\xc3\xa9"))), func(b []byte) string { return string(b) })
	rapid.Check(t, func(t *rapid.T) {
		script, _ := transcript.Parse(sample)
		want := transcript.Answer{Stdout: stream.Draw(t, "out"), Stderr: stream.Draw(t, "err"), Status: rapid.IntRange(0, 255).Draw(t, "status")}
		script.Cases[0].Answer = want
		again, err := transcript.Parse(script.String())
		if err != nil || again.Cases[0].Answer != want || again.String() != script.String() {
			t.Fatalf("%v in:\n%s", err, script)
		}
	})
}
