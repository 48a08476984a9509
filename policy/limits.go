package policy

import (
	"cmp"
	"fmt"
	"time"
)

// Limits bound a shell's time, memory and bytes. A zero field takes its default.
//
// A request may ask for more Time or Output than the default, but not for more than a value set here.
type Limits struct {
	// Time bounds a run and the background jobs that it starts. The default is 60 s.
	Time time.Duration
	// Memory bounds, in bytes, all of a shell's live processes together. The default is 512 MiB.
	Memory int64
	// FileBytes and FileEntries bound the files held in memory: /tmp, $HOME and the overlay.
	// The defaults are 256 MiB and 100,000.
	FileBytes, FileEntries int64
	// Processes bounds those alive at once. The default is 64.
	Processes int
	// Descriptors bounds the files and pipe ends open at once. The default is 1,024.
	Descriptors int
	// Script bounds the bytes of a script. The default is 4 MiB.
	Script int64
	// Output is how many bytes of each stream a result holds. The default is 256 KiB.
	Output int64
	// Discard is how many bytes a result may leave out before the run is stopped.
	// The default is 256 MiB.
	Discard int64
}

// WithDefaults returns l with each zero field set to its default.
func (l Limits) WithDefaults() Limits {
	return Limits{
		Time:        cmp.Or(l.Time, time.Minute),
		Memory:      cmp.Or(l.Memory, 512<<20),
		FileBytes:   cmp.Or(l.FileBytes, 256<<20),
		FileEntries: cmp.Or(l.FileEntries, 100_000),
		Processes:   cmp.Or(l.Processes, 64),
		Descriptors: cmp.Or(l.Descriptors, 1024),
		Script:      cmp.Or(l.Script, 4<<20),
		Output:      cmp.Or(l.Output, 256<<10),
		Discard:     cmp.Or(l.Discard, 256<<20),
	}
}

func (l Limits) validate() error {
	for _, limit := range []struct {
		name  string
		value int64
	}{
		{"time", int64(l.Time)}, {"memory", l.Memory}, {"file bytes", l.FileBytes},
		{"file entries", l.FileEntries}, {"processes", int64(l.Processes)},
		{"descriptors", int64(l.Descriptors)}, {"script", l.Script}, {"output", l.Output},
		{"discard", l.Discard},
	} {
		if limit.value < 0 {
			return fmt.Errorf("the limit on %s is negative: give a positive value, or zero for the default", limit.name)
		}
	}
	return nil
}
