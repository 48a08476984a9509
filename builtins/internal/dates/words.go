package dates

import (
	"slices"
	"strings"
	"time"
)

// lookUp returns the token for a word in upper case.
func lookUp(word string, now time.Time) (_ token, ok bool) {
	if t, ok := lookUpCalendar(word); ok {
		return t, true
	}
	if t, ok := lookUpRelative(word); ok {
		return t, true
	}
	if len(word) == 1 {
		return lookUpMilitary(word[0])
	}
	return lookUpZone(strings.ReplaceAll(word, ".", ""), now)
}

func lookUpCalendar(word string) (_ token, ok bool) {
	switch word {
	case "AM", "A.M.":
		return token{kind: meridian}, true
	case "PM", "P.M.":
		return token{kind: meridian, value: 12}, true
	case "DST":
		return token{kind: dst}, true
	case "SEPT", "TUES", "WEDNES", "THUR", "THURS":
		word = word[:3]
	}
	names := func(name string) bool {
		return strings.EqualFold(word, name) || strings.EqualFold(strings.TrimSuffix(word, "."), name[:3])
	}
	for month := time.January; month <= time.December; month++ {
		if names(month.String()) {
			return token{kind: monthName, value: int(month)}, true
		}
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if names(day.String()) {
			return token{kind: weekdayName, value: int(day)}, true
		}
	}
	return token{}, false
}

// ordinals counts from -1. It has no word for 2, since "second" is a unit.
var ordinals = [...]string{
	"LAST", "THIS", "FIRST", "", "THIRD", "FOURTH", "FIFTH", "SIXTH", "SEVENTH", "EIGHTH", "NINTH",
	"TENTH", "ELEVENTH", "TWELFTH",
}

var units = [...]struct {
	name  string
	unit  unit
	count int
}{
	{"YEAR", years, 1}, {"MONTH", months, 1}, {"FORTNIGHT", days, 14}, {"WEEK", days, 7}, {"DAY", days, 1},
	{"HOUR", seconds, 3600}, {"MINUTE", seconds, 60}, {"MIN", seconds, 60}, {"SECOND", seconds, 1}, {"SEC", seconds, 1},
}

func lookUpRelative(word string) (_ token, ok bool) {
	switch word {
	case "TOMORROW":
		return token{kind: dayShift, value: 1}, true
	case "YESTERDAY":
		return token{kind: dayShift, value: -1}, true
	case "TODAY", "NOW":
		return token{kind: dayShift}, true
	case "NEXT":
		return token{kind: ordinal, value: 1}, true
	case "AGO":
		return token{kind: ago, value: -1}, true
	case "HENCE":
		return token{kind: ago, value: 1}, true
	}
	for _, u := range &units {
		if u.name == strings.TrimSuffix(word, "S") {
			return token{kind: unitName, unit: u.unit, value: u.count}, true
		}
	}
	i := slices.Index(ordinals[:], word)
	return token{kind: ordinal, value: i - 1}, i >= 0
}

func lookUpMilitary(letter byte) (_ token, ok bool) {
	hours := strings.IndexByte("YXWVUTSRQPONZABCDEFGHIKLM", letter) - 12
	t := token{kind: zoneName, value: hours * 3600}
	if letter == 'T' {
		t.kind = letterT
	}
	return t, letter != 'J'
}

// zoneNames pairs each abbreviation with the one for its summer time, an hour ahead.
var zoneNames = [...]struct {
	standard, summer string
	minutes          int
}{
	{"WET", "WEST", 0}, {"GMT", "BST", 0}, {"ART", "", -180}, {"BRT", "BRST", -180}, {"NST", "NDT", -210},
	{"AST", "ADT", -240}, {"CLT", "CLST", -240}, {"EST", "EDT", -300}, {"CST", "CDT", -360},
	{"MST", "MDT", -420}, {"PST", "PDT", -480}, {"AKST", "AKDT", -540}, {"HST", "", -600},
	{"HAST", "HADT", -600}, {"SST", "", -720}, {"WAT", "", 60}, {"CET", "CEST", 60}, {"MET", "MEST", 60},
	{"MEZ", "MESZ", 60}, {"EET", "EEST", 120}, {"CAT", "", 120}, {"SAST", "", 120}, {"EAT", "", 180},
	{"MSK", "MSD", 180}, {"IST", "", 330}, {"SGT", "", 480}, {"KST", "", 540}, {"JST", "", 540},
	{"GST", "", 600}, {"NZST", "NZDT", 720},
}

func lookUpZone(word string, now time.Time) (_ token, ok bool) {
	if word == "UTC" || word == "UT" || word == "GMT" {
		return token{kind: zoneName}, true
	}
	for quarter := range 4 {
		if name, offset := now.AddDate(0, 3*quarter, 0).Zone(); name == word {
			return token{kind: summerZone, value: offset}, true
		}
	}
	for _, z := range &zoneNames {
		switch word {
		case z.standard:
			return token{kind: zoneName, value: z.minutes * 60}, true
		case z.summer:
			return token{kind: summerZone, value: z.minutes*60 + 3600}, true
		}
	}
	return token{}, false
}
