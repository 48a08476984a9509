package timefmt

import (
	"strings"
	"testing"
	"time"
)

// The transcript of date holds each conversion to GNU's answer.

func TestZone(t *testing.T) {
	summer := time.Date(2024, 7, 1, 12, 0, 0, 0, time.UTC)
	for tz, want := range map[string]string{
		"":                             "12:00 UTC +0000",
		":Etc/GMT":                     "12:00 GMT +0000",
		"Asia/Tokyo":                   "21:00 JST +0900",
		"JST-9":                        "21:00 JST +0900",
		"<+0530>-5:30":                 "17:30 +0530 +0530",
		"EST5EDT":                      "08:00 EDT -0400",
		"CET-1CEST,M3.5.0,M10.5.0/3":   "14:00 CEST +0200",
		"AEST-10AEDT,M10.1.0,M4.1.0/3": "22:00 AEST +1000",
	} {
		zone, err := Zone(tz)
		if err != nil {
			t.Errorf("Zone(%q): %v", tz, err)
		} else if got := Format("%R %Z %z", summer.In(zone)); got != want {
			t.Errorf("in %q it is %s, want %s", tz, got, want)
		}
	}
	for _, tz := range []string{"Asia/Tokio", "XST", "X1", "EST25", "EST5EDT,M13.1.0,M1.1.0", "EST5EDT,1"} {
		if _, err := Zone(tz); err == nil {
			t.Errorf("Zone(%q) did not fail", tz)
		}
	}
}

func FuzzEscapedFormatIsCopied(f *testing.F) {
	f.Add("%_10:::z %E %-^#5Oq \xff%", int64(-1e11))
	f.Fuzz(func(t *testing.T, format string, seconds int64) {
		at := time.Unix(seconds, 0).UTC()
		Format(format[:min(len(format), 7)], at) // any bytes must be safe; few, to bound the width
		if got := Format(strings.ReplaceAll(format, "%", "%%"), at); got != format {
			t.Errorf("got %q", got)
		}
	})
}
