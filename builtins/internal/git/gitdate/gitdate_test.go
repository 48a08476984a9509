package gitdate

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The answers are git 2.39's, with GIT_TEST_DATE_NOW set to this moment.
func now() time.Time { return time.Unix(1710505800, 0).UTC() }

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text string
		want int64
	}{
		{"2024-01-05", 1704457800},
		{"2024-01-05 10:00", 1704448800},
		{"2024-01-05T10:00:00+02:00", 1704441600},
		{"2024-01-05T10:00:00.123Z", 1704448800},
		{"20240105T101500", 1704449700},
		{"Fri, 5 Jan 2024 10:00:00 -0730", 1704475800},
		{"Jan 5 2024 3:00 pm EST", 1704484800},
		{"5 January", 1704457800},
		{"December 25", 1703507400},
		{"01/15/2024", 1705321800},
		{"15.01.2024", 1705321800},
		{"1700000000", 1700000000},
		{"@1700000000 +0100", 1700000000},
		{"2 weeks ago", 1709296200},
		{"3.days.ago", 1710246600},
		{"1 year 2 months ago", 1673785800},
		{"two hours ago", 1710498600},
		{"last friday", 1709901000},
		{"2 mondays ago", 1709555400},
		{"last month", 1708000200},
		{"yesterday", 1710419400},
		{"noon yesterday", 1710417600},
		{"midnight", 1710460800},
		{"6pm", 1710525600},
		{"9:15", 1710494100},
		{"now", 1710505800},
		{"never", 0},
		{"nonsense", 1710505800},
	} {
		if got, ok := Parse(c.text, now()); got != c.want || ok != (c.text != "nonsense") {
			t.Errorf("Parse(%q) = %d, %t, want %d", c.text, got, ok, c.want)
		}
	}
}

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		style string
		when  int64
		want  string
	}{
		{"relative", 1710505755, "45 seconds ago"},
		{"human", 1710500000, "2 hours ago"},
		{"human", 1710300000, "Tue 19:50 -0730"},
		{"relative", 1710300000, "2 days ago"},
		{"human", 1705000000, "Thu Jan 11 11:36"},
		{"relative", 1705000000, "9 weeks ago"},
		{"human", 1660000000, "Aug 8 2022"},
		{"relative", 1660000000, "1 year, 7 months ago"},
		{"default", 1660000000, "Mon Aug 8 15:36:40 2022 -0730"},
		{"local", 1660000000, "Mon Aug 8 23:06:40 2022"},
		{"iso", 1660000000, "2022-08-08 15:36:40 -0730"},
		{"iso-strict", 1660000000, "2022-08-08T15:36:40-07:30"},
		{"iso-strict-local", 1660000000, "2022-08-08T23:06:40+00:00"},
		{"rfc", 1660000000, "Mon, 8 Aug 2022 15:36:40 -0730"},
		{"short", 1660000000, "2022-08-08"},
		{"raw", 1660000000, "1660000000 -0730"},
		{"unix", 1660000000, "1660000000"},
		{"format:%H:%M %z%Z", 1660000000, "15:36 -0730"},
		{"relative", 1400000000, "10 years ago"},
		{"relative", 1720000000, "in the future"},
	} {
		format, err := ParseFormat(c.style)
		if got := string(format.Append(nil, c.when, -730, now())); err != nil || got != c.want {
			t.Errorf("--date=%s of %d = %q, %v, want %q", c.style, c.when, got, err, c.want)
		}
	}
}

func TestPrintedDatesReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		when := rapid.Int64Range(1e8, 4e9).Draw(t, "when")
		zone := rapid.SampledFrom([]int{0, 200, -730, 1400}).Draw(t, "zone")
		style := rapid.SampledFrom([]Style{Default, ISO, ISOStrict, RFC2822, Raw}).Draw(t, "style")
		text := string(Format{Style: style}.Append(nil, when, zone, now()))
		if got, ok := Parse(text, now()); !ok || got != when {
			t.Fatalf("Parse(%q) = %d, %t, want %d", text, got, ok, when)
		}
	})
}
