// Package zones adds the IANA database to [timefmt.Zone]. The database takes 400 KB, so the
// modules that load at start do without it.
package zones

import (
	"errors"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a guest has no zone files to read

	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// Zone returns the zone for a value of TZ. Where glibc would take an unknown name for UTC, it fails.
func Zone(tz string) (*time.Location, error) {
	if name := strings.TrimPrefix(strings.TrimPrefix(tz, ":"), "/usr/share/zoneinfo/"); name != "Local" {
		if zone, err := time.LoadLocation(name); err == nil {
			return zone, nil
		}
	}
	zone, err := timefmt.Zone(tz)
	if err != nil {
		return nil, errors.New("unknown time zone " + strconv.Quote(tz) + "; use a name such as Asia/Tokyo, or a rule such as JST-9")
	}
	return zone, nil
}
