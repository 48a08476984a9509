//go:build !wasip1

package bulk

import (
	"testing"
	"time"
)

func TestEveryZoneLoads(t *testing.T) {
	if len(zoneFiles()) < 500 {
		t.Fatalf("the database has only %d zones", len(zoneFiles()))
	}
	for name := range zoneFiles() {
		if _, err := time.LoadLocationFromTZData(name, ZoneFile(name)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestOnlyZonesAreFound(t *testing.T) {
	for _, name := range []string{"", "Asia", "localtime", "../UTC", "/etc/localtime"} {
		if ZoneFile(name) != nil {
			t.Errorf("found %q", name)
		}
	}
	if got := zone([]byte("Asia/Tokyo"), make([]byte, 8)); got != Invalid {
		t.Errorf("a short buffer gave %d", got)
	}
}
