package timefmt

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// Zone returns the zone for a value of TZ: UTC if it is empty, a name such as Asia/Tokyo, or a POSIX
// rule such as EST5EDT,M3.2.0,M11.1.0. Where glibc would take an unknown name for UTC, it fails.
func Zone(tz string) (*time.Location, error) {
	tz = strings.TrimPrefix(tz, ":")
	switch strings.TrimPrefix(tz, "Etc/") {
	case "", "UTC", "UTC0", "UCT", "Universal", "Zulu", "/etc/localtime":
		return time.UTC, nil
	case "GMT", "GMT0", "Greenwich":
		return time.FixedZone("GMT", 0), nil
	}
	if data := bulk.ZoneFile(strings.TrimPrefix(tz, "/usr/share/zoneinfo/")); data != nil {
		return time.LoadLocationFromTZData(tz, data)
	}
	if r := (rule{rest: tz}); !r.isValid() {
		return nil, errors.New("unknown time zone " + strconv.Quote(tz) + "; use a name such as Asia/Tokyo, or a rule such as JST-9")
	}
	// Package time takes a rule only as the footer of a zone file, so this is one with no history:
	// twice a header, one type of time and its empty name.
	const block = "TZif2" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" + "\x00\x00\x00\x01\x00\x00\x00\x01" +
		"\x00\x00\x00\x00\x00\x00" + "\x00"
	return time.LoadLocationFromTZData(tz, []byte(block+block+"\n"+tz+"\n"))
}

// rule checks a POSIX rule, since package time would take a bad one for UTC.
type rule struct{ rest string }

func (r *rule) isValid() bool {
	if !r.name() || !r.clock(24) {
		return false
	}
	if r.rest == "" {
		return true
	}
	if !r.name() || r.rest != "" && r.rest[0] != ',' && !r.clock(24) {
		return false
	}
	if r.rest == "" {
		return true
	}
	starts, ends := r.change(), r.change()
	return starts && ends && r.rest == ""
}

func (r *rule) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *rule) span(set string) string {
	all := r.rest
	r.rest = strings.TrimLeft(all, set)
	return all[:len(all)-len(r.rest)]
}

func (r *rule) name() bool {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	if r.skip("<") {
		return len(r.span(letters+"0123456789+-")) >= 3 && r.skip(">")
	}
	return len(r.span(letters)) >= 3
}

func (r *rule) number(least, most int) bool {
	n, err := strconv.Atoi(r.span("0123456789"))
	return err == nil && least <= n && n <= most
}

func (r *rule) clock(maxHours int) bool {
	if !r.skip("+") {
		r.skip("-")
	}
	ok := r.number(0, maxHours)
	for i := 0; ok && i < 2 && r.skip(":"); i++ {
		ok = r.number(0, 59)
	}
	return ok
}

// change reads the day and time at which summer time starts or ends.
func (r *rule) change() (ok bool) {
	switch {
	case r.skip(",M"):
		ok = r.number(1, 12) && r.skip(".") && r.number(1, 5) && r.skip(".") && r.number(0, 6)
	case r.skip(",J"):
		ok = r.number(1, 365)
	case r.skip(","):
		ok = r.number(0, 365)
	}
	return ok && (!r.skip("/") || r.clock(167))
}
