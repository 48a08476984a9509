package transcript_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/transcript"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

var record = flag.Bool("record", false, "rewrite the answers from bash and the real tools")

const (
	testdata = "../../testdata"
	caseDir  = "/tmp/case"
	caseTime = time.Minute
)

// caseEnv is the environment of a case, in nacre and in bash alike.
var caseEnv = map[string]string{"LC_ALL": "C.UTF-8", "TZ": "UTC"}

// TestTranscripts has a subtest for each file, such as "text/head", and within it one for each case.
func TestTranscripts(t *testing.T) {
	engine, err := interp.NewEngine(context.Background(), interp.EngineConfig{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	files, err := filepath.Glob(testdata + "/*/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no transcripts in %s: %v", testdata, err)
	}
	for _, file := range files {
		name := filepath.Base(filepath.Dir(file)) + "/" + strings.TrimSuffix(filepath.Base(file), ".txt")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script := load(t, file)
			if *record {
				recordAnswers(t, script, file)
				return
			}
			for _, c := range script.Cases {
				t.Run(c.Name, func(t *testing.T) { check(t, c, answer(t, engine, inputs(script), c.Script)) })
			}
		})
	}
}

func load(t *testing.T, file string) *transcript.Transcript {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	script, err := transcript.Parse(string(text))
	if err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return script
}

// inputs returns the files of a case, by their paths from caseDir.
func inputs(script *transcript.Transcript) []transcript.File {
	files := []transcript.File{{Name: "work/"}}
	for _, f := range script.Files {
		files = append(files, transcript.File{Name: "work/" + f.Name, Data: f.Data})
	}
	for _, f := range transcript.OddFiles {
		files = append(files, transcript.File{Name: "odd/" + f.Name, Data: f.Data})
	}
	return files
}

func answer(t *testing.T, engine *interp.Engine, files []transcript.File, script string) transcript.Answer {
	shell, err := engine.NewShell(t.Context(), interp.ShellConfig{
		Env:    caseEnv,
		Policy: policy.Policy{Limits: policy.Limits{Time: caseTime}},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer shell.Close()
	for _, f := range files {
		if err := writeInput(shell.Files(), caseDir+"/"+f.Name, f.Data); err != nil {
			t.Fatalf("input %q: %v", f.Name, err)
		}
	}
	if result, err := shell.Run(t.Context(), interp.Request{Script: "cd " + caseDir + "/work"}); err != nil || result.ExitCode != 0 {
		t.Fatalf("cd: %v %s", err, result.Stderr)
	}
	result, err := shell.Run(t.Context(), interp.Request{Script: script})
	if err != nil {
		t.Fatal(err)
	}
	stderr := string(result.Stderr)
	for _, notice := range result.Notices {
		if notice.Kind == interp.NoticeNotFound { // explained after bash's own message
			stderr = strings.TrimSuffix(stderr, "nacre: "+notice.Message+"\n")
		}
	}
	return transcript.Answer{Stdout: string(result.Stdout), Stderr: stderr, Status: result.ExitCode}
}

// writeInput makes a file and its parents, or only directories if name ends in a slash.
func writeInput(files vfs.Files, name, data string) error {
	dir, base := path.Split(name)
	if err := files.MkdirAll(dir, 0o755); err != nil || base == "" {
		return err
	}
	f, err := files.Create(name)
	if err != nil {
		return err
	}
	_, err = f.WriteString(data)
	return errors.Join(err, f.Close())
}

func check(t *testing.T, c transcript.Case, got transcript.Answer) {
	switch {
	case c.Gap != "" && got == c.Answer:
		t.Errorf("this passes now, so remove its mark \"~ gap: %s\"", c.Gap)
	case c.Gap == "" && got != c.Answer:
		t.Errorf("\n$ %s\nwant:\n%sgot:\n%s", c.Script, abridge(c.Answer.String()), abridge(got.String()))
	}
}

func abridge(text string) string {
	const most = 4000
	if len(text) > most {
		return text[:most] + "…\n"
	}
	return text
}
