package bulk

// skipVectors returns an offset before which pair.index has nothing to find. The slices are
// equally long.
//
//go:noescape
func skipVectors(x, y []byte, p pair) int
