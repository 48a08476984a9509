package layout

import "github.com/nacre-sh/nacre/internal/guest/command"

// dice turns random bytes into fair choices. It keeps what each choice leaves unused, as GNU's shuf
// does, so that one --random-source gives both the same order.
type dice struct {
	p      *command.Proc
	source *command.Reader // nil for the kernel's entropy
	bytes  []byte
	room   [512]byte

	value, most uint64 // value is uniform in [0, most]
}

func (d *dice) nextByte() byte {
	if len(d.bytes) == 0 {
		d.refill()
	}
	x := d.bytes[0]
	d.bytes = d.bytes[1:]
	return x
}

func (d *dice) refill() {
	if d.source == nil {
		d.bytes = d.room[:]
		d.p.Random(d.bytes)
	} else if d.bytes = d.source.Chunk(); len(d.bytes) == 0 {
		cause := "end of file"
		if err := d.source.Err(); err != nil {
			cause = "read error: " + err.Error()
		}
		d.p.Warn(command.QuoteValue(d.source.Name) + ": " + cause)
		d.p.Abort(1)
	}
}

// roll returns a number below sides.
func (d *dice) roll(sides uint64) uint64 {
	for {
		for d.most < sides-1 {
			d.value, d.most = d.value<<8|uint64(d.nextByte()), d.most<<8|0xff
		}
		excess := d.most - (sides - 1)
		unfair, result := excess%sides, d.value%sides
		if d.value <= d.most-unfair {
			d.value, d.most = d.value/sides, excess/sides
			return result
		}
		d.value, d.most = result, unfair-1
	}
}

// sample returns count different numbers below size, by the first steps of a Fisher-Yates shuffle.
func (d *dice) sample(count, size uint64) []uint64 {
	const sparse = 16
	if count > 1<<40 {
		d.p.Warn("memory exhausted")
		d.p.Abort(1)
	}
	// Where few of many are wanted, only the places that a swap has touched take memory.
	dense, moved := size, map[uint64]uint64(nil)
	if count < size/sparse {
		dense, moved = count, make(map[uint64]uint64, count)
	}
	numbers := make([]uint64, dense)
	for i := range numbers {
		numbers[i] = uint64(i)
	}
	for i := range count {
		j := i + d.roll(size-i)
		if j < dense {
			numbers[i], numbers[j] = numbers[j], numbers[i]
			continue
		}
		other, ok := moved[j]
		if !ok {
			other = j
		}
		numbers[i], moved[j] = other, numbers[i]
	}
	return numbers[:count]
}
