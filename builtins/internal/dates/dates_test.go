package dates

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The transcript of date holds the absolute forms to GNU's answers. These depend on the clock.
func TestRelativeToNow(t *testing.T) {
	now := time.Date(2024, 1, 31, 15, 4, 5, 0, time.UTC) // a Wednesday
	for text, want := range map[string]string{
		"":               "2024-01-31 00:00:00",
		"now":            "2024-01-31 15:04:05",
		"yesterday 9am":  "2024-01-30 09:00:00",
		"2 weeks ago":    "2024-01-17 15:04:05",
		"next month":     "2024-03-02 15:04:05",
		"-90 min":        "2024-01-31 13:34:05",
		"wednesday":      "2024-01-31 00:00:00",
		"next wednesday": "2024-02-07 00:00:00",
		"next fri":       "2024-02-02 00:00:00",
		"last friday":    "2024-01-26 00:00:00",
		"third monday":   "2024-02-19 00:00:00",
		"May 4":          "2024-05-04 00:00:00",
		"1230":           "2024-01-31 12:30:00",
	} {
		if got, err := Parse(text, now); err != nil || got.Format(time.DateTime) != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestReadsCommonLayoutsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(-1e10, 1e11).Draw(t, "seconds"), 0).UTC()
		layout := rapid.SampledFrom([]string{time.RFC3339, time.RFC1123Z, time.UnixDate, time.ANSIC}).Draw(t, "layout")
		if got, err := Parse(want.Format(layout), time.Unix(0, 0).UTC()); err != nil || !got.Equal(want) {
			t.Fatalf("Parse(%q) = %v, %v", want.Format(layout), got, err)
		}
	})
}

func TestAnyItemsGiveABoundedTimeOrAnError(t *testing.T) {
	pieces := strings.Fields(`1 -2 +03 2024 1.5 67767976233532799 : / , @ T ( ) jan mon pm utc dst year hour ago next TZ=" " ` + "\xff")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 7).Draw(t, "pieces"), " ")
		if got, err := Parse(text, time.Unix(0, 0).UTC()); err == nil && abs(int(got.Unix())) > maxSeconds+7 {
			t.Fatalf("Parse(%q) = %v", text, got)
		}
	})
}
