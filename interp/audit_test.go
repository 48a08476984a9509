package interp_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/interp"
)

func TestAnAuditLogOfVersion1IsReadAndWritten(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 5, 678e6, time.UTC)
	events := []interp.Event{
		{Time: at, Args: []string{"grep", "-c", "a b"}, Dir: "/workspace", Verdict: interp.VerdictAllowed, ExitCode: 1, Duration: 250 * time.Microsecond},
		{Time: at, Shell: "one", Args: []string{"make"}, Dir: "/", Path: "/usr/bin/make", Verdict: interp.VerdictAllowed, Duration: 1500 * time.Millisecond},
		{Time: at, Args: []string{"rm", "f"}, Dir: "/", Verdict: interp.VerdictRefused, Reason: "denied", ExitCode: 126},
	}
	log, err := os.ReadFile("testdata/v1.audit.jsonl")
	noError(t, err)
	lines := slices.Collect(bytes.Lines(log))
	for i, want := range events {
		var got interp.Event
		if err := json.Unmarshal(lines[i], &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("line %d: read %+v, %v", i+1, got, err)
		}
		if line, err := json.Marshal(want); err != nil || !bytes.Equal(line, bytes.TrimSpace(lines[i])) {
			t.Errorf("line %d: wrote %s, %v", i+1, line, err)
		}
	}
	if err := json.Unmarshal([]byte(`{"v":2}`), new(interp.Event)); err == nil || !strings.Contains(err.Error(), "newer nacre") {
		t.Errorf("a newer version: got %v", err)
	}
}
