package gitdate

import (
	"strconv"
	"strings"
	"time"
)

const (
	unset = -1
	day   = 24 * time.Hour
)

// reading is a date as far as the text has given it.
type reading struct {
	now                  time.Time
	year, month, day     int
	hour, minute, second int
	// number is one that waits for a word to say what it counts.
	number int
	// zone is the offset that the text names, or nil.
	zone       *time.Location
	understood bool
}

// Parse reads a date as --since does: "2024-03-01 09:00 +0100", "2 weeks ago", "last friday".
// What the text leaves out, even the time of day, comes from now. Git skips the words that it does
// not know; ok says whether there was any that it does.
func Parse(text string, now time.Time) (when int64, ok bool) {
	if when, ok := parseTimestamp(text); ok {
		return when, true
	}
	r := reading{now: now, year: unset, month: unset, day: unset, hour: unset}
	if r.scan(text, r.exactWord, r.exactNumber); min(r.year, r.month, r.day, r.hour) != unset {
		zone := now.Location()
		if r.zone != nil {
			zone = r.zone
		}
		return r.in(zone).Unix(), true
	}
	r = reading{now: now, year: unset, month: unset, day: unset}
	r.hour, r.minute, r.second = now.Clock()
	r.scan(text, r.looseWord, r.looseNumber)
	r.placeNumber()
	return r.goBack(0).Unix(), r.understood
}

// parseTimestamp reads seconds since 1970, which a zone may follow.
func parseTimestamp(text string) (int64, bool) {
	text, marked := strings.CutPrefix(text, "@")
	digits, zone, _ := strings.Cut(text, " ")
	n, err := strconv.ParseInt(digits, 10, 64)
	return n, err == nil && (n >= 1e8 && n < 4102444800 || marked && zone != "")
}

func (r *reading) in(zone *time.Location) time.Time {
	return time.Date(r.year, time.Month(r.month), r.day, r.hour, r.minute, r.second, 0, zone)
}

// scan hands over each word in lower case, and the position of each number, whose end it gets back.
func (r *reading) scan(text string, word func(string), number func(text string, at int) int) {
	for at := 0; at < len(text); {
		end := at
		for end < len(text) && text[end]|0x20 >= 'a' && text[end]|0x20 <= 'z' {
			end++
		}
		switch {
		case end > at:
			word(strings.ToLower(text[at:end]))
			at = end
		case isDigit(text, at):
			at, r.understood = number(text, at), true
		default:
			at++
		}
	}
}

func isDigit(text string, at int) bool { return at < len(text) && text[at]-'0' < 10 }

func readNumber(text string, at int) (n, end int) {
	for ; isDigit(text, at); at++ {
		n = min(n*10+int(text[at]-'0'), 1<<40)
	}
	return n, at
}

// readGroup reads a time or a date whose numbers are joined by punctuation, and returns its end.
func (r *reading) readGroup(text string, at int) (end int, ok bool) {
	a, end := readNumber(text, at)
	if !isDigit(text, end+1) || strings.IndexByte(":-/.", text[end]) < 0 {
		return end, false
	}
	separator, c := text[end], unset
	b, end := readNumber(text, end+1)
	if isDigit(text, end+1) && text[end] == separator {
		c, end = readNumber(text, end+1)
	}
	if separator == ':' {
		if ok = r.setClock(a, b, max(c, 0)); ok && isDigit(text, end+1) && text[end] == '.' {
			_, end = readNumber(text, end+1)
		}
		return end, ok
	}
	return end, a > 70 && (r.setDate(a, b, c, false) || r.setDate(a, c, b, false)) ||
		separator != '.' && r.setDate(c, a, b, true) ||
		r.setDate(c, b, a, true) ||
		separator == '.' && r.setDate(c, a, b, true)
}

func (r *reading) setClock(hour, minute, second int) bool {
	if hour > 24 || minute > 59 || second > 60 {
		return false
	}
	r.hour, r.minute, r.second = hour, minute, second
	return true
}

// setDate takes a date if it is one. A guessed order of fields must not lead far into the future.
func (r *reading) setDate(year, month, dayOfMonth int, guessed bool) bool {
	full := year
	switch {
	case month < 1 || month > 12 || dayOfMonth < 1 || dayOfMonth > 31:
		return false
	case year == unset:
		full = r.now.Year()
	case year > 70 && year < 100:
		full += 1900
	case year < 38:
		full += 2000
	case year < 1970 || year >= 2100:
		return false
	}
	t := time.Date(full, time.Month(month), dayOfMonth, r.hour, r.minute, r.second, 0, time.UTC)
	if guessed && r.hour != unset && t.Sub(r.now) > 10*day {
		return false
	}
	if r.month, r.day = month, dayOfMonth; year != unset {
		r.year = full
	}
	return true
}

// nameIndex finds the name of which word is at least the first three letters, counting from 1.
func nameIndex(word, names string) int {
	for i, name := range strings.Fields(names) {
		if len(word) >= 3 && strings.HasPrefix(name, word) {
			return i + 1
		}
	}
	return 0
}

func (r *reading) readMonth(word string) bool {
	month := nameIndex(word, "january february march april may june july august september october november december")
	if month > 0 {
		r.month = month
	}
	return month > 0
}

func (r *reading) exactWord(word string) {
	switch hours, isZone := zoneNamed(word); {
	case r.readMonth(word):
	case word == "am" && r.hour != unset:
		r.hour %= 12
	case word == "pm" && r.hour != unset:
		r.hour = r.hour%12 + 12
	case isZone && r.zone == nil:
		r.zone = time.FixedZone("", hours*3600)
	}
}

func zoneNamed(word string) (hours int, ok bool) {
	const zones = " z=0 utc=0 gmt=0 wet=0 bst=1 cet=1 met=1 mewt=1 mest=2 cest=2 mesz=2 fwt=1 fst=2 eet=2" +
		" eest=3 wast=7 wadt=8 cct=8 jst=9 east=10 eadt=11 gst=10 nzt=12 nzst=12 nzdt=13 idle=12 wat=-1" +
		" ast=-4 adt=-3 est=-5 edt=-4 cst=-6 cdt=-5 mst=-7 mdt=-6 pst=-8 pdt=-7 yst=-9 ydt=-8 hst=-10" +
		" hdt=-9 cat=-10 nt=-11 idlw=-12 "
	_, rest, ok := strings.Cut(zones, " "+word+"=")
	digits, _, _ := strings.Cut(rest, " ")
	hours, err := strconv.Atoi(digits)
	return hours, ok && err == nil
}

func (r *reading) exactNumber(text string, at int) int {
	if at > 0 && (text[at-1] == '+' || text[at-1] == '-') {
		return r.readOffset(text, at)
	}
	if end, ok := r.readGroup(text, at); ok {
		return end
	}
	n, end := readNumber(text, at)
	switch digits := end - at; {
	case digits == 8:
		r.setDate(n/10000, n/100%100, n%100, false)
	case digits == 6:
		r.setClock(n/10000, n/100%100, n%100)
	case digits == 4 && n <= 1400 && r.zone == nil:
		r.zone = time.FixedZone("", (n/100*60+n%100)*60)
	case digits == 4 && n >= 1970 && n < 2100:
		r.year = n
	case digits > 2:
	case n > 0 && n < 32 && r.day == unset:
		r.day = n
	case digits == 2 && r.year == unset && n < 10 && r.day != unset:
		r.year = 2000 + n
	case digits == 2 && r.year == unset && n >= 70:
		r.year = 1900 + n
	case n > 0 && n < 13 && r.month == unset:
		r.month = n
	}
	return end
}

// readOffset reads the hh, hhmm or hh:mm after a sign.
func (r *reading) readOffset(text string, at int) int {
	hours, end := readNumber(text, at)
	minutes := 0
	switch {
	case end-at == 4:
		hours, minutes = hours/100, hours%100
	case end-at != 2:
		return end
	case isDigit(text, end+1) && text[end] == ':':
		minutes, end = readNumber(text, end+1)
	}
	if offset := hours*3600 + minutes*60; hours < 24 && minutes < 60 {
		if text[at-1] == '-' {
			offset = -offset
		}
		r.zone = time.FixedZone("", offset)
	}
	return end
}

func (r *reading) looseNumber(text string, at int) int {
	r.placeNumber()
	if end, ok := r.readGroup(text, at); ok {
		return end
	}
	n, end := readNumber(text, at)
	if text[at] != '0' || end-at <= 2 {
		r.number = n
	}
	return end
}

// placeNumber makes a number that no word has claimed the day, the month or the year.
func (r *reading) placeNumber() {
	n := r.number
	switch r.number = 0; {
	case n == 0:
	case r.day == unset && n < 32:
		r.day = n
	case r.month == unset && n < 13:
		r.month = n
	case r.year != unset:
	case n >= 1970 && n < 2100:
		r.year = n
	case n >= 70 && n < 100:
		r.year = 1900 + n
	case n < 38:
		r.year = 2000 + n
	}
}

// goBack completes the date from now, and moves it into the past.
func (r *reading) goBack(by time.Duration) time.Time {
	if r.day == unset {
		r.day = r.now.Day()
	}
	if r.month == unset {
		r.month = int(r.now.Month())
	}
	if r.year == unset {
		if r.year = r.now.Year(); r.month > int(r.now.Month()) {
			r.year--
		}
	}
	t := r.in(r.now.Location()).Add(-by)
	r.set(t)
	return t
}

func (r *reading) set(t time.Time) {
	r.year, r.month, r.day = t.Year(), int(t.Month()), t.Day()
	r.hour, r.minute, r.second = t.Clock()
}

func (r *reading) looseWord(word string) {
	if r.readMonth(word) || r.readMoment(word) || r.readCount(word) {
		r.understood = true
	}
}

func (r *reading) readMoment(word string) bool {
	switch word {
	case "now":
		r.goBack(0)
	case "yesterday":
		r.goBack(day)
	case "never":
		r.set(time.Unix(0, 0).In(r.now.Location()))
	case "midnight":
		r.lastTimeItWas(0)
	case "noon":
		r.lastTimeItWas(12)
	case "tea":
		r.lastTimeItWas(17)
	case "am", "pm":
		if r.number != 0 {
			r.hour, r.minute, r.second = r.number, 0, 0
		}
		if r.hour %= 12; word == "pm" {
			r.hour += 12
		}
	default:
		return false
	}
	r.number = 0
	return true
}

func (r *reading) lastTimeItWas(hour int) {
	if r.placeNumber(); r.hour < hour {
		r.goBack(day)
	}
	r.setClock(hour, 0, 0)
}

// readCount reads a number in words, or the unit that follows a number.
func (r *reading) readCount(word string) bool {
	n := r.number
	if n == 0 {
		for i, name := range strings.Fields("last one two three four five six seven eight nine ten") {
			if name == word {
				r.number = max(i, 1)
			}
		}
		return r.number != 0
	}
	weekday := nameIndex(word, "sundays mondays tuesdays wednesdays thursdays fridays saturdays")
	switch unit := strings.TrimSuffix(word, "s"); {
	case unitLength(unit) != 0:
		r.goBack(time.Duration(min(n, int(200*365*day/unitLength(unit)))) * unitLength(unit))
	case unit == "month":
		r.goBack(0)
		months := r.year*12 + r.month - 1 - n
		r.year, r.month = months/12, months%12+1
	case unit == "year":
		r.goBack(0)
		r.year -= n
	case weekday > 0:
		days := (int(r.goBack(0).Weekday())-weekday+7)%7 + 1
		r.goBack(time.Duration(days+7*(n-1)) * day)
	default:
		return false
	}
	r.number = 0
	return true
}

func unitLength(unit string) time.Duration {
	switch unit {
	case "second":
		return time.Second
	case "minute":
		return time.Minute
	case "hour":
		return time.Hour
	case "day":
		return day
	case "week":
		return 7 * day
	}
	return 0
}
