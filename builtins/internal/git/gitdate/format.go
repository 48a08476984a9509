// Package gitdate prints and reads dates as git does.
package gitdate

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// Style is a way to print a date.
type Style uint8

// The styles, as --date names them.
const (
	Default Style = iota
	Relative
	Human
	Short
	ISO
	ISOStrict
	RFC2822
	Raw
	Unix
	Strftime
)

// Format is a value of --date.
type Format struct {
	Style Style
	// Local prints in the reader's zone, not in the one that was recorded.
	Local  bool
	layout string
}

// ParseFormat reads a value of --date.
func ParseFormat(text string) (Format, error) {
	if strings.HasPrefix(text, "auto:") {
		return Format{}, nil // Output is never a terminal.
	}
	name, layout, hasLayout := strings.Cut(text, ":")
	f := Format{layout: layout}
	if name == "local" {
		name = "default-local"
	}
	name, f.Local = strings.CutSuffix(name, "-local")
	style, known := styleNamed(name)
	switch f.Style = style; {
	case style == Strftime && !hasLayout:
		return f, errors.New("date format missing colon separator: " + text)
	case !known || style != Strftime && hasLayout:
		return f, errors.New("unknown date format " + text)
	}
	return f, nil
}

func styleNamed(name string) (Style, bool) {
	switch name {
	case "relative":
		return Relative, true
	case "human":
		return Human, true
	case "short":
		return Short, true
	case "iso", "iso8601":
		return ISO, true
	case "iso-strict", "iso8601-strict":
		return ISOStrict, true
	case "rfc", "rfc2822":
		return RFC2822, true
	case "raw":
		return Raw, true
	case "unix":
		return Unix, true
	case "format":
		return Strftime, true
	}
	return Default, name == "default"
}

// Append appends a date. Zone is as recorded: -130 stands for -0130. Now is in the reader's zone.
func (f Format) Append(b []byte, when int64, zone int, now time.Time) []byte {
	if f.Local {
		zone = ZoneOf(time.Unix(when, 0).In(now.Location()))
	}
	offset := (zone/100*60 + zone%100) * 60
	t := time.Unix(when+int64(offset), 0).UTC()
	switch f.Style {
	case Unix:
		return strconv.AppendInt(b, when, 10)
	case Raw:
		return appendZone(strconv.AppendInt(b, when, 10), zone)
	case Relative:
		return appendRelative(b, now.Unix()-when)
	case Human:
		return f.appendHuman(b, t, when, zone, now)
	case Short:
		return t.AppendFormat(b, time.DateOnly)
	case ISO:
		return appendZone(t.AppendFormat(b, time.DateTime), zone)
	case ISOStrict:
		digits := appendZone(nil, zone)[1:]
		b = append(t.AppendFormat(b, "2006-01-02T15:04:05"), digits[:len(digits)-2]...)
		return append(append(b, ':'), digits[len(digits)-2:]...)
	case RFC2822:
		return appendZone(t.AppendFormat(b, "Mon, 2 Jan 2006 15:04:05"), zone)
	case Strftime:
		location, layout := now.Location(), f.layout
		if !f.Local { // A recorded zone has no name.
			location, layout = time.FixedZone("", offset), strings.NewReplacer("%%", "%%", "%Z", "").Replace(layout)
		}
		return timefmt.Append(b, layout, time.Unix(when, 0).In(location))
	}
	if b = t.AppendFormat(b, "Mon Jan 2 15:04:05 2006"); f.Local {
		return b
	}
	return appendZone(b, zone)
}

// ZoneOf returns t's offset as git records it.
func ZoneOf(t time.Time) int {
	_, seconds := t.Zone()
	return seconds/3600*100 + seconds/60%60
}

func appendZone(b []byte, zone int) []byte {
	sign := byte('+')
	if zone < 0 {
		sign, zone = '-', -zone
	}
	b = append(b, ' ', sign)
	for limit := 1000; limit > 1 && zone < limit; limit /= 10 {
		b = append(b, '0')
	}
	return strconv.AppendInt(b, int64(zone), 10)
}

// appendHuman leaves out what a reader can guess, and more of the detail the older the date is.
func (f Format) appendHuman(b []byte, t time.Time, when int64, zone int, now time.Time) []byte {
	thisMonth := t.Year() == now.Year() && t.Month() == now.Month()
	switch days := now.Day() - t.Day(); {
	case t.Year() != now.Year():
		return t.AppendFormat(b, "Jan 2 2006")
	case thisMonth && days == 0:
		return appendRelative(b, now.Unix()-when)
	case !thisMonth || days < 0 || days >= 5:
		return t.AppendFormat(b, "Mon Jan 2 15:04")
	}
	if b = t.AppendFormat(b, "Mon 15:04"); f.Local || zone == ZoneOf(now) {
		return b
	}
	return appendZone(b, zone)
}

func appendRelative(b []byte, seconds int64) []byte {
	minutes := (seconds + 30) / 60
	hours := (minutes + 30) / 60
	days := (hours + 12) / 24
	switch {
	case seconds < 0:
		return append(b, "in the future"...)
	case seconds < 90:
		b = appendCount(b, seconds, " second")
	case minutes < 90:
		b = appendCount(b, minutes, " minute")
	case hours < 36:
		b = appendCount(b, hours, " hour")
	case days < 14:
		b = appendCount(b, days, " day")
	case days < 70:
		b = appendCount(b, (days+3)/7, " week")
	case days < 365:
		b = appendCount(b, (days+15)/30, " month")
	case days < 5*365:
		months := (days*24 + 365) / 730
		if b = appendCount(b, months/12, " year"); months%12 != 0 {
			b = appendCount(append(b, ", "...), months%12, " month")
		}
	default:
		b = appendCount(b, (days+183)/365, " year")
	}
	return append(b, " ago"...)
}

func appendCount(b []byte, n int64, unit string) []byte {
	if b = append(strconv.AppendInt(b, n, 10), unit...); n != 1 {
		b = append(b, 's')
	}
	return b
}
