package command

import "github.com/nacre-sh/nacre/internal/abi"

// Mask returns the umask, and leaves it as it is.
func (p *Proc) Mask() abi.Mode {
	mask := p.Umask(0)
	p.Umask(mask)
	return mask
}

// RandomLetters returns n letters and digits, for the name of a temporary file.
func (p *Proc) RandomLetters(n int) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	b := make([]byte, n)
	p.Random(b)
	for i, c := range b {
		b[i] = letters[int(c)%len(letters)]
	}
	return string(b)
}
