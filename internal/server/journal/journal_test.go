package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/nacre-sh/nacre/internal/server/tenant"
	"github.com/nacre-sh/nacre/interp"
)

func TestAuditIsBoundedAndHasNoToken(t *testing.T) {
	token, err := tenant.File{Path: filepath.Join(t.TempDir(), "tenants.yaml")}.AddToken("a")
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		audit := NewAudit(NewWriter(&out, nil))
		audit.Record(interp.Event{Shell: "a/1", Args: []string{"echo", "x\n" + token, "nacre_kept", strings.Repeat("y", 1<<20)}})
		for range 1500 {
			audit.Record(interp.Event{Shell: "a/2", Args: []string{"true"}})
		}
		audit.Record(interp.Event{Shell: "a/2", Args: []string{"make"}, Path: "/usr/bin/make"})
		time.Sleep(2 * time.Second)
		synctest.Wait()

		text := out.String()
		lines := strings.Split(strings.TrimSpace(text), "\n")
		for _, line := range lines {
			if !json.Valid([]byte(line)) || len(line) > 5<<10 {
				t.Fatalf("a line is %.200s", line)
			}
		}
		if len(lines) != 1003 || !strings.Contains(lines[1001], "/usr/bin/make") || !strings.HasSuffix(lines[1002], `"shell":"a/2","count":500}`) {
			t.Errorf("%d lines, ending in %s", len(lines), lines[len(lines)-1])
		}
		if strings.Contains(text, token[len(token)-10:]) || !strings.Contains(text, "nacre_kept") {
			t.Errorf("the first line is %.200s", text)
		}
	})
}

type full struct{}

func (full) Write([]byte) (int, error) { return 0, errors.New("full") }

func TestAFailureIsReportedOnce(t *testing.T) {
	failures := 0
	w := NewWriter(full{}, func(error) { failures++ })
	for range 3 {
		_, _ = w.Write([]byte("line\n"))
		w.Flush()
	}
	if failures != 1 {
		t.Errorf("%d reports", failures)
	}
}
