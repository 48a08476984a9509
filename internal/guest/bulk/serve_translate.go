//go:build !wasip1

package bulk

import "slices"

func translate(caller Caller, b, table, fates []byte, previous int) int64 {
	if len(table) != 256 || len(fates) != 256 && len(fates) != 0 {
		return Invalid
	}
	kept := 0
	for slice := range slices.Chunk(b, sliceSize) {
		caller.Checkpoint()
		if len(fates) == 0 {
			for i, c := range slice {
				slice[i] = table[c]
			}
			kept += len(slice)
			continue
		}
		for _, c := range slice {
			if to, fate := table[c], fates[c]; fate == Keep || fate == Squeeze && int(to) != previous {
				b[kept], previous = to, int(to)
				kept++
			}
		}
	}
	return int64(kept)
}
