package repo

import (
	"math/bits"
	"slices"
	"strings"
)

// MinAbbrev is the fewest digits that name an object.
const MinAbbrev = 4

// Abbrev returns the shortest unique start of id that has at least the given number of digits.
// Zero digits stands for the repository's default.
func (r *Repo) Abbrev(id ID, digits int) string {
	if digits == 0 {
		digits = r.DefaultAbbrev()
	}
	digits = max(digits, MinAbbrev)
	if digits >= HexSize {
		return id.String()
	}
	differFrom := func(other ID) {
		if other != id {
			digits = max(digits, commonDigits(id, other)+1)
		}
	}
	s := r.objects()
	for _, p := range s.packs {
		at, _ := p.search(id)
		for i := max(at-1, 0); i < min(at+2, p.count()); i++ {
			differFrom(p.name(i))
		}
	}
	for _, dir := range s.dirs {
		for _, other := range dir.list(r.p, id[0]) {
			differFrom(other)
		}
	}
	return id.String()[:digits]
}

// DefaultAbbrev returns core.abbrev, or else a length that suits the number of packed objects.
func (r *Repo) DefaultAbbrev() int {
	if r.abbrev != 0 {
		return r.abbrev
	}
	switch strings.ToLower(r.Config.String("core.abbrev")) {
	case "", "auto":
		count := 0
		for _, p := range r.objects().packs {
			count += p.count()
		}
		r.abbrev = max(7, (bits.Len(uint(count))+1)/2)
	case "no", "false", "off":
		r.abbrev = HexSize
	default:
		r.abbrev = min(max(r.Config.Int("core.abbrev", 0), MinAbbrev), HexSize)
	}
	return r.abbrev
}

func commonDigits(a, b ID) int {
	for i := range a {
		if differing := a[i] ^ b[i]; differing != 0 {
			return 2*i + bits.LeadingZeros8(differing)/4
		}
	}
	return HexSize
}

// expand returns the objects whose names start with some digits.
func (r *Repo) expand(digits string) (ids []ID) {
	if len(digits) < MinAbbrev || len(digits) > HexSize {
		return nil
	}
	low, ok := ParseID(digits + strings.Repeat("0", HexSize-len(digits)))
	if !ok {
		return nil
	}
	consider := func(id ID) bool {
		matches := commonDigits(id, low) >= len(digits)
		if matches && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
		return matches
	}
	s := r.objects()
	for _, p := range s.packs {
		for i, _ := p.search(low); i < p.count() && consider(p.name(i)); {
			i++
		}
	}
	for _, dir := range s.dirs {
		for _, id := range dir.list(r.p, low[0]) {
			consider(id)
		}
	}
	return ids
}
