// Package dates reads the date strings of the GNU tools, such as "2024-03-01 09:00 +0100",
// "@1700000000" and "last friday 2 weeks ago".
package dates

import (
	"errors"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// ErrInvalid is the error for text that is not a date. Any other error is about a time zone.
var ErrInvalid = errors.New("invalid date")

// Parse returns the time that text describes. What it leaves unsaid, the zone included, is taken
// from now, and the result is in now's zone.
func Parse(text string, now time.Time) (time.Time, error) {
	home := now.Location()
	if rest, ok := strings.CutPrefix(strings.TrimLeft(text, spaces), `TZ="`); ok {
		var tz string
		tz, text, ok = strings.Cut(rest, `"`)
		if !ok {
			return time.Time{}, ErrInvalid
		}
		zone, err := timefmt.Zone(tz)
		if err != nil {
			return time.Time{}, err
		}
		now = now.In(zone)
	}
	tokens, ok := scan(text, now)
	if !ok {
		return time.Time{}, ErrInvalid
	}
	t, ok := parse(tokens, now)
	if !ok {
		return time.Time{}, ErrInvalid
	}
	return t.In(home), nil
}

// Bounds that keep the arithmetic from overflowing, as a C struct tm has them.
const (
	maxField   = 1<<31 - 1
	maxSeconds = maxField * 31556952
)

// fields are what the items of a date string have said.
type fields struct {
	year, yearDigits, month, day     int
	hour, minute, second, nanosecond int
	weekday, weekdayOrdinal          int
	zoneOffset                       int
	shift                            [unitCount]int

	// How many items of each kind there were.
	dates, times, weekdays, zones, shifts int
}

// resolve works out the time: first the absolute items, then the weekday, then the shifts.
func (f *fields) resolve(now time.Time) (_ time.Time, ok bool) {
	if max(f.dates, f.times, f.weekdays, f.zones) > 1 {
		return now, false
	}
	absolute := f.dates+f.times+f.weekdays > 0
	if f.times == 0 && (absolute || f.shifts == 0) {
		f.hour, f.minute, f.second, f.nanosecond = 0, 0, 0, 0
	}
	zone := now.Location()
	if f.zones > 0 {
		zone = time.FixedZone("", f.zoneOffset)
	} else if !absolute && f.shifts > 0 {
		zone = time.FixedZone(now.Zone())
	}
	if f.yearDigits == 2 {
		f.year = fullYear(f.year)
	}
	t, ok := exactDate(f.year, f.month, f.day, f.hour, f.minute, f.second, zone)
	if !ok {
		return now, false
	}
	if f.weekdays > 0 && f.dates == 0 {
		ahead, weeks := (f.weekday-int(t.Weekday())+7)%7, f.weekdayOrdinal
		if weeks > 0 && ahead > 0 {
			weeks--
		}
		t = addDate(t, 0, 0, ahead+7*weeks)
	}
	t = addDate(t, f.shift[years], f.shift[months], f.shift[days])
	return unix(int(t.Unix())+f.shift[seconds], f.nanosecond+f.shift[nanoseconds])
}

// addDate keeps the time of day. If summer time skips that, it moves on by as much as is skipped.
func addDate(t time.Time, years, months, days int) time.Time {
	const day = 24 * 60
	moved := t.AddDate(years, months, days)
	if early := ((t.Hour()-moved.Hour())*60 + t.Minute() - moved.Minute() + day) % day; early < day/2 {
		return moved.Add(time.Duration(early) * time.Minute)
	}
	return moved
}

func fullYear(twoDigits int) int {
	if twoDigits < 69 {
		return 2000 + twoDigits
	}
	return 1900 + twoDigits
}

// exactDate is time.Date for a time that must exist: not 30 February, nor an hour that summer
// time skips.
func exactDate(year, month, day, hour, minute, second int, zone *time.Location) (_ time.Time, ok bool) {
	t := time.Date(year, time.Month(month), day, hour, minute, second, 0, zone)
	y, m, d := t.Date()
	return t, y == year && year <= maxField && int(m) == month && d == day &&
		t.Hour() == hour && t.Minute() == minute && t.Second() == second
}

func unix(seconds, nanoseconds int) (_ time.Time, ok bool) {
	return time.Unix(int64(seconds), int64(nanoseconds)), -maxSeconds <= seconds && seconds <= maxSeconds
}

// ParseStamp reads [[CC]YY]MMDDhhmm[.ss], as touch -t takes it.
func ParseStamp(text string, now time.Time) (time.Time, error) {
	digits, second, dotted := strings.Cut(text, ".")
	if !dotted {
		second = "00"
	}
	digits += second
	if len(second) != 2 || len(digits)%2 != 0 || strings.Trim(digits, decimalDigits) != "" {
		return now, ErrInvalid
	}
	var pairs []int
	for ; digits != ""; digits = digits[2:] {
		pairs = append(pairs, int(digits[0]-'0')*10+int(digits[1]-'0'))
	}
	year := now.Year()
	switch len(pairs) {
	case 5:
	case 6:
		year, pairs = fullYear(pairs[0]), pairs[1:]
	case 7:
		year, pairs = pairs[0]*100+pairs[1], pairs[2:]
	default:
		return now, ErrInvalid
	}
	leap := 0
	if pairs[4] == 60 {
		leap = 1
	}
	t, ok := exactDate(year, pairs[0], pairs[1], pairs[2], pairs[3], pairs[4]-leap, now.Location())
	if !ok {
		return now, ErrInvalid
	}
	return t.Add(time.Duration(leap) * time.Second), nil
}
