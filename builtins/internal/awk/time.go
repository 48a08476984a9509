package awk

import (
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

func now() float64 { return float64(time.Now().Unix()) }

// zone compiles the optional argument that asks for UTC in place of TZ.
func (b builtinCall) zone(i int) func() *time.Location {
	m, utc := b.m, func() bool { return false }
	if i < len(b.Args) {
		utc = b.test(b.Args[i])
	}
	name, zone := "", time.UTC
	return func() *time.Location {
		if utc() {
			return time.UTC
		}
		if tz := m.getenv("TZ"); tz != name {
			var err error
			if zone, err = timefmt.Zone(tz); err != nil {
				m.fatal(err.Error())
			}
			name = tz
		}
		return zone
	}
}

func (m *machine) getenv(name string) string {
	environ := m.globals["ENVIRON"]
	if environ == nil {
		return m.p.Getenv(name)
	}
	if c := environ.array.find(key{s: name}); c != nil {
		return m.text(c.value)
	}
	return ""
}

func (b builtinCall) strftime() code {
	m, layout, seconds, zone := b.m, b.textOr(0, defaultTimeFormat), b.numberOr(1, now), b.zone(2)
	return textual(func() string {
		format, t := layout(), time.Unix(int64(toInt(seconds())), 0).In(zone())
		mark := len(m.buf)
		m.buf = timefmt.Append(m.buf, format, t)
		return m.pop(mark)
	})
}

func (b builtinCall) mktime() code {
	spec, zone := b.text(b.Args[0]), b.zone(1)
	return numeric(func() float64 {
		rest, location := spec(), zone()
		var parts [6]int
		for i := range parts {
			rest = strings.TrimLeft(rest, " \t\n")
			end := len(rest) - len(strings.TrimLeft(rest[min(1, len(rest)):], "0123456789"))
			n, err := strconv.ParseInt(rest[:end], 10, 32)
			if err != nil {
				return -1
			}
			parts[i], rest = int(n), rest[end:]
		}
		return float64(time.Date(parts[0], time.Month(parts[1]), parts[2], parts[3], parts[4], parts[5], 0, location).Unix())
	})
}
