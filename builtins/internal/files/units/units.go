// Package units prints sizes as the block-size options of ls, du and df ask.
package units

import (
	"errors"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// StatBlock is the size of the blocks that a Stat counts.
const StatBlock = 512

// Unit is a way to print a number of bytes. It always rounds up.
type Unit struct {
	// Size is the bytes in one unit. If Scaled, it is the factor from one prefix to the next.
	Size   int64
	Scaled bool
	Suffix string
}

// The usual units.
var (
	Bytes     = Unit{Size: 1}
	Kibibytes = Unit{Size: 1 << 10}
	Mebibytes = Unit{Size: 1 << 20}
	Human     = Unit{Size: 1024, Scaled: true}
	SI        = Unit{Size: 1000, Scaled: true}
)

// parse reads a block size. One without a number, such as M, is also printed after each size.
func parse(text string) (Unit, error) {
	switch text {
	case "human-readable":
		return Human, nil
	case "si":
		return SI, nil
	}
	spec := strings.TrimPrefix(text, "'") // asks for separators, of which this locale has none
	size, err := command.ParseSize(spec, "")
	if err != nil || size == 0 {
		return Unit{}, errors.New("invalid --block-size argument '" + text + "'")
	}
	u := Unit{Size: size}
	if spec[0] > '9' {
		if u.Suffix = strings.ToUpper(spec[:1]) + spec[1:]; u.Suffix == "KB" {
			u.Suffix = "kB"
		}
	}
	return u, nil
}

// Declare declares the options that set u, but for -k and -m, whose meanings vary. Each spelling
// may add a short option.
func (u *Unit) Declare(d *command.Decl, siSpelling, sizeSpelling string) {
	command.Set(d.Flag("-h, --human-readable", "print sizes as 1.5K, 234M or 2G"), u, Human)
	command.Set(d.Flag(siSpelling, "the same in powers of 1000"), u, SI)
	d.Flag(sizeSpelling, "print sizes in units of SIZE").Func(func(value string) (err error) {
		*u, err = parse(value)
		return err
	})
}

// FromEnv returns the unit that the command's own variable or BLOCK_SIZE sets. Without either it
// returns the default for blocks, and false.
func FromEnv(p *command.Proc, variable string) (u Unit, set bool) {
	for _, name := range [...]string{variable, "BLOCK_SIZE"} {
		if text := p.Getenv(name); text != "" {
			if u, err := parse(text); err == nil {
				return u, true
			}
		}
	}
	if _, posix := p.LookupEnv("POSIXLY_CORRECT"); posix {
		return Unit{Size: StatBlock}, false
	}
	return Kibibytes, false
}

// Format returns n bytes in the unit.
func (u Unit) Format(n int64) string { return string(u.Append(nil, n)) }

// Append is Format that appends to b.
func (u Unit) Append(b []byte, n int64) []byte {
	if !u.Scaled {
		return append(strconv.AppendInt(b, divideUp(n, u.Size), 10), u.Suffix...)
	}
	if n < u.Size {
		return strconv.AppendInt(b, n, 10)
	}
	prefixes := "KMGTPE"
	if u.Size == 1000 {
		prefixes = "kMGTPE"
	}
	scale := u.Size
	for divideUp(n, scale) >= u.Size {
		scale, prefixes = scale*u.Size, prefixes[1:]
	}
	if tenths := n/scale*10 + int64((uint64(n%scale)*10+uint64(scale-1))/uint64(scale)); tenths < 100 {
		return append(b, '0'+byte(tenths/10), '.', '0'+byte(tenths%10), prefixes[0])
	}
	return append(strconv.AppendInt(b, divideUp(n, scale), 10), prefixes[0])
}

func divideUp(n, by int64) int64 { return n/by + min(n%by, 1) }
