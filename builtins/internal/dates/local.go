package dates

import (
	"math"
	"time"

	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// Now returns the time in the process's zone.
func Now(p *command.Proc) (time.Time, error) {
	zone, err := timefmt.Zone(p.Getenv("TZ"))
	if err != nil {
		return time.Time{}, err
	}
	return time.Now().In(zone), nil
}

// FileTime returns t as the kernel takes it. A time before 1678 or after 2262 becomes the nearest
// one that fits, as it does on Linux's file systems.
func FileTime(t time.Time) int64 {
	const limit = math.MaxInt64/int64(time.Second) - 1
	return min(max(t.Unix(), -limit), limit)*int64(time.Second) + int64(t.Nanosecond())
}
