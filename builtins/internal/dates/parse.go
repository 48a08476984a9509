package dates

import "time"

// parser reads items, which may come in any order. Like GNU's, it takes the longest item that it
// can and never goes back: so in "10:00 +1 day" the +1 is a zone.
type parser struct {
	fields
	rest  []token
	taken []token // by the latest take
	bad   bool
}

func parse(tokens []token, now time.Time) (_ time.Time, ok bool) {
	p := parser{rest: tokens}
	if p.take('@') {
		if !p.take(unsigned) && !p.take(signed) && !p.take(decimal) || len(p.rest) > 0 {
			return now, false
		}
		return unix(p.taken[0].value, p.taken[0].fraction)
	}
	p.year, p.month, p.day = now.Year(), int(now.Month()), now.Day()
	p.hour, p.minute, p.second = now.Clock()
	p.nanosecond = now.Nanosecond()
	for len(p.rest) > 0 {
		if !p.relative() && !p.dayOfWeek() && !p.date() && !p.timeOfDay() && !p.zone() && !p.number() || p.bad {
			return now, false
		}
	}
	return p.resolve(now)
}

func (p *parser) at(kinds ...kind) bool {
	for i, k := range kinds {
		if i == len(p.rest) || p.rest[i].kind != k {
			return false
		}
	}
	return true
}

// take consumes the next tokens if they are of these kinds.
func (p *parser) take(kinds ...kind) bool {
	if !p.at(kinds...) {
		return false
	}
	p.taken, p.rest = p.rest[:len(kinds)], p.rest[len(kinds):]
	return true
}

func (p *parser) relative() bool {
	count, size := token{value: 1}, token{unit: days, value: 1}
	switch {
	case p.take(dayShift):
		p.addShift(p.taken[0], size)
		return true
	case p.take(unitName):
		size = p.taken[0]
	case p.take(ordinal, unitName), p.take(unsigned, unitName), p.take(signed, unitName), p.take(decimal, unitName):
		count, size = p.taken[0], p.taken[1]
	default:
		return false
	}
	if p.take(ago) {
		count.value *= p.taken[0].value
		count.fraction *= p.taken[0].value
	}
	p.addShift(count, size)
	return true
}

func (p *parser) addShift(count, size token) {
	limit := maxField
	if size.unit == seconds {
		limit = maxSeconds
	}
	p.shifts++
	p.shift[size.unit] += count.value * size.value
	p.shift[nanoseconds] += count.fraction
	p.bad = p.bad || abs(count.value) > limit/size.value || abs(p.shift[size.unit]) > limit ||
		count.kind == decimal && (size.unit != seconds || size.value != 1)
}

func (p *parser) dayOfWeek() bool {
	switch {
	case p.take(weekdayName, ','), p.take(weekdayName):
		p.weekday = p.taken[0].value
	case p.take(ordinal, weekdayName), p.take(unsigned, weekdayName):
		p.weekdayOrdinal, p.weekday = p.taken[0].value, p.taken[1].value
		p.bad = abs(p.weekdayOrdinal) > maxField/7
	default:
		return false
	}
	p.weekdays++
	return true
}

func (p *parser) date() bool {
	const noYear = -1
	switch {
	case p.take(unsigned, '/', unsigned, '/', unsigned):
		if p.taken[0].digits >= 4 {
			p.setDate(0, 2, 4)
		} else {
			p.setDate(4, 0, 2)
		}
	case p.take(unsigned, '/', unsigned):
		p.setDate(noYear, 0, 2)
	case p.take(unsigned, monthName, signed), p.take(unsigned, monthName, unsigned):
		p.setDate(2, 1, 0)
	case p.take(unsigned, monthName):
		p.setDate(noYear, 1, 0)
	case p.take(monthName, signed, signed):
		p.setDate(2, 0, 1)
	case p.take(monthName, unsigned, ',', unsigned):
		p.setDate(3, 0, 1)
	case p.take(monthName, unsigned):
		p.setDate(noYear, 0, 1)
	case p.take(unsigned, signed, signed):
		p.setDate(0, 1, 2)
		if p.take(letterT) && !p.timeOfDay() {
			p.bad = true
		}
	default:
		return false
	}
	return true
}

// setDate takes the date from the tokens at these places in p.taken. The sign of a number is the
// hyphen that stood before it.
func (p *parser) setDate(year, month, day int) {
	field := func(i int) int {
		p.bad = p.bad || p.taken[i].kind == signed && !p.taken[i].negative
		return abs(p.taken[i].value)
	}
	p.dates++
	p.month, p.day = field(month), field(day)
	if year >= 0 {
		p.year, p.yearDigits = field(year), p.taken[year].digits
	}
}

func (p *parser) timeOfDay() bool {
	switch {
	case p.take(unsigned, ':', unsigned, ':', unsigned), p.take(unsigned, ':', unsigned, ':', decimal):
		p.setTime(p.taken[0].value, p.taken[2].value, p.taken[4])
	case p.take(unsigned, ':', unsigned):
		p.setTime(p.taken[0].value, p.taken[2].value, token{})
	case p.at(unsigned, meridian), p.at(unsigned, signed) && !p.at(unsigned, signed, unitName):
		p.take(unsigned)
		p.setTime(p.taken[0].value, 0, token{})
	default:
		return false
	}
	if p.take(meridian) {
		p.bad = p.bad || p.hour < 1 || p.hour > 12
		p.hour = p.hour%12 + p.taken[0].value
	} else if p.take(signed) {
		p.zones++
		p.zoneOffset = p.offset(p.taken[0])
	}
	return true
}

func (p *parser) setTime(hour, minute int, second token) {
	p.times++
	p.hour, p.minute, p.second, p.nanosecond = hour, minute, second.value, second.fraction
}

// offset returns the seconds in +hh, +hhmm or +hh:mm, of which first is the first number.
func (p *parser) offset(first token) int {
	hours, minutes := abs(first.value), 0
	if p.take(':', unsigned) {
		minutes = p.taken[1].value
	} else if first.digits > 2 {
		hours, minutes = hours/100, hours%100
	}
	minutes += hours * 60
	p.bad = p.bad || minutes > 24*60
	if first.negative {
		return -minutes * 60
	}
	return minutes * 60
}

func (p *parser) zone() bool {
	switch {
	case p.take(zoneName, dst):
		p.zoneOffset = p.taken[0].value + 3600
	case p.take(summerZone), p.take(letterT):
		p.zoneOffset = p.taken[0].value
	case p.take(zoneName):
		p.zoneOffset = p.taken[0].value
		if !p.at(signed, unitName) && p.take(signed) {
			p.zoneOffset += p.offset(p.taken[0])
		}
	default:
		return false
	}
	p.zones++
	return true
}

// number reads a bare number as a year, YYYYMMDD, hh or hhmm, by its length and what came before.
func (p *parser) number() bool {
	if !p.take(unsigned) {
		return false
	}
	switch n, digits := p.taken[0].value, p.taken[0].digits; {
	case p.dates > 0 && p.yearDigits == 0 && p.shifts == 0 && (p.times > 0 || digits > 2):
		p.year, p.yearDigits = n, digits
	case digits > 4:
		p.dates++
		p.year, p.yearDigits, p.month, p.day = n/10000, digits-4, n/100%100, n%100
	case digits > 2:
		p.setTime(n/100, n%100, token{})
	default:
		p.setTime(n, 0, token{})
	}
	return true
}

func abs(n int) int { return max(n, -n) }
