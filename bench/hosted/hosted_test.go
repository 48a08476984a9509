package main

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
)

func TestMain(m *testing.M) {
	serveBashIfAsked()
	os.Exit(m.Run())
}

// Every answer is checked, but no target: those need a quiet machine and a longer run.
func TestEveryPartRunsAndFitsThePage(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it reads Linux's /proc")
	}
	const brief = 100 * time.Millisecond
	b := &bench{out: io.Discard, options: options{parts: "load,neighbour,soak", shells: 6, active: 2, noisy: 2, time: brief, soakTime: brief}}
	if err := b.run(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	if got, want := slices.Sorted(maps.Keys(b.sections)), []string{"load", "machine", "memory", "neighbour", "soak"}; !slices.Equal(got, want) {
		t.Errorf("the sections are %q, not %q", got, want)
	}
	text, err := os.ReadFile(filepath.Join(b.root, "docs", "sizing.md"))
	if err == nil {
		_, err = page.Fill(string(text), b.sections)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestAWrongAnswerFails(t *testing.T) {
	trial := newTrial(runRequest{Script: "echo a"}, "a\n")
	for reply, right := range map[string]bool{
		`{"stdout":"a\n","exit_code":0}`:     true,
		`{"stdout": "\u0061\n"}`:             true,
		`{"stdout":"a\nb\n","exit_code":0}`:  false,
		`{"stdout":"a\n","exit_code":1}`:     false,
		`{"stdout":"","stderr":"a\n"}`:       false,
		`<html>the gateway timed out</html>`: false,
	} {
		if err := trial.check([]byte(reply)); (err == nil) != right {
			t.Errorf("%s: %v", reply, err)
		}
	}
}

func TestOnlyGrowthAfterWarmingUpFailsTheSoak(t *testing.T) {
	for _, c := range []struct {
		samples []int64
		flat    bool
	}{
		{[]int64{10, 50, 90, 100, 100, 100, 101, 900, 99}, true},
		{[]int64{100, 104, 108, 112, 116, 120, 124, 128, 132}, false},
	} {
		if medians, flat := (gauge{}).judge(c.samples); flat != c.flat {
			t.Errorf("%v has the medians %v, and flat is %t", c.samples, medians, flat)
		}
	}
}
