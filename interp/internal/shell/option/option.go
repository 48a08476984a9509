package option

// Set holds the options that are on.
type Set [2]uint64

// Has reports whether o is on.
func (s *Set) Has(o Option) bool { return s[o>>6&1]&(1<<(o&63)) != 0 }

// Put turns o on or off.
func (s *Set) Put(o Option, on bool) {
	if s[o>>6&1] &^= 1 << (o & 63); on {
		s[o>>6&1] |= 1 << (o & 63)
	}
}

// Defaults returns the options of a new shell.
func Defaults() Set { return defaults }

var defaults = func() (s Set) {
	for o := range table {
		s.Put(Option(o), table[o].on)
	}
	return s
}()

// ResetFlags gives the options of set their values in from, and keeps those of shopt.
func (s *Set) ResetFlags(from Set) {
	const mask = 1<<firstShopt - 1
	s[0] = s[0]&^mask | from[0]&mask
}

// Letters returns the part of $- that the options decide.
func (s *Set) Letters() string {
	var letters []byte
	for _, letter := range []byte("abefhkmnptuvxBCEHPT") {
		if o, _ := ByLetter(letter); s.Has(o) {
			letters = append(letters, letter)
		}
	}
	return string(letters)
}

// Family is the options of one builtin.
type Family struct{ first, end Option }

// OfSet returns the options of set -o.
func OfSet() Family { return Family{0, firstShopt} }

// OfShopt returns the options of shopt.
func OfShopt() Family { return Family{firstShopt, Option(len(table))} }

// All yields the options in bash's order.
func (f Family) All(yield func(Option) bool) {
	for o := f.first; o < f.end; o++ {
		if !yield(o) {
			return
		}
	}
}

// Find looks an option up by name.
func (f Family) Find(name string) (Option, bool) {
	for o := f.first; o < f.end; o++ {
		if table[o].name == name {
			return o, true
		}
	}
	return 0, false
}

// ByLetter looks up a flag of set.
func ByLetter(letter byte) (Option, bool) {
	for o := range Option(firstShopt) {
		if table[o].letter == letter && letter != 0 {
			return o, true
		}
	}
	return 0, false
}

func (o Option) String() string { return table[o].name }

// Supports reports whether the shell can behave as bash does with o set that way.
func (o Option) Supports(on bool) bool { return !table[o].fixed || on == table[o].on }
