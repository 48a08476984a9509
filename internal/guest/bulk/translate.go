package bulk

// Fate says whether [Translate] keeps a byte. It is one of the constants below.
type Fate = byte

// The fates.
const (
	Keep    Fate = iota
	Squeeze      // keep it unless it becomes what the byte kept before it became
	Drop
)

// Translate replaces each byte of b with its entry in table, in place, and returns those that their
// fates keep. Nil fates keep all. Previous is the last byte kept before b, or -1.
func Translate(b []byte, table *[256]byte, fates *[256]Fate, previous int) []byte {
	if fates == nil {
		return b[:call(opTranslate, 0, b, table[:], nil)]
	}
	return b[:call(opTranslate, int64(previous), b, table[:], fates[:])]
}
