package find

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const day = 24 * time.Hour

// timeOf returns the time that a letter stands for: a, c, or else the time of modification.
func timeOf(s *abi.Stat, letter byte) int64 {
	switch letter {
	case 'a':
		return s.Atime
	case 'c':
		return s.Ctime
	}
	return s.Mtime
}

// age makes -mtime, -mmin and their kin. An age in days is rounded down, and one in minutes up.
func (c *find) age(name, arg string) (test, error) {
	order, number := cutSign(arg)
	n, err := strconv.ParseFloat(number, 64)
	if err != nil || math.IsNaN(n) {
		return nil, invalidArgument(name, arg)
	}
	unit, slack := day, time.Duration(0)
	switch {
	case strings.HasSuffix(name, "min"):
		unit = time.Minute
	case name == "-used":
	case order < 0:
		slack = time.Second
	default:
		slack = day
	}
	limit, origin := n*float64(unit)+float64(slack), c.endOfToday.UnixNano()
	return c.onStat(func(s *abi.Stat) bool {
		age := float64(origin - timeOf(s, name[1]))
		if name == "-used" {
			if age = float64(s.Atime - s.Ctime); age < 0 {
				return false
			}
		}
		switch order {
		case 1:
			return age > limit
		case -1:
			return age < limit
		}
		return limit-float64(unit) <= age && age < limit
	}), nil
}

func (c *find) newer(name, arg string) (test, error) {
	own, other := name[1], byte('m')
	if len(name) == len("-newerXY") {
		own, other = name[6], name[7]
		if own == 'B' || other == 'B' {
			return nil, command.Unsupported("the time of birth", "use -newerct or -cnewer")
		}
		if strings.IndexByte("acm", own) < 0 || strings.IndexByte("acmt", other) < 0 {
			return nil, errors.New("invalid predicate `" + name + "'")
		}
	}
	reference, err := c.referenceTime(arg, other)
	return c.onStat(func(s *abi.Stat) bool { return timeOf(s, own) > reference }), err
}

func (c *find) referenceTime(arg string, letter byte) (int64, error) {
	if letter != 't' {
		stat, err := c.statReference(arg)
		return timeOf(&stat, letter), err
	}
	now, err := dates.Now(c.p)
	if err != nil {
		return 0, err
	}
	t, err := dates.Parse(arg, now)
	if err != nil {
		return 0, errors.New("I cannot figure out how to interpret " + command.QuoteValue(arg) + " as a date or time")
	}
	return dates.FileTime(t), nil
}
