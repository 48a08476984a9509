package process

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// forever is longer than any run, and short enough to add to another.
const forever = time.Duration(math.MaxInt64 / 2)

// sleep waits.
type sleep struct{}

func (sleep) Declare(d *command.Decl) {
	d.Usage("NUMBER[smhd]...", "Wait for the sum of these seconds, minutes, hours or days, which may have fractions.")
}

func (sleep) Run(p *command.Proc) error {
	if len(p.Args) == 0 {
		return command.Usagef("missing operand")
	}
	var total time.Duration
	var failure error
	for _, arg := range p.Args {
		d, err := parseInterval(arg)
		if err != nil {
			if failure != nil {
				p.Warn(failure.Error())
			}
			failure = err
		}
		total = min(total+d, forever)
	}
	if failure != nil {
		return failure
	}
	return p.Sleep(total)
}

func parseInterval(text string) (time.Duration, error) {
	number, unit := strings.TrimLeft(text, " \t"), time.Second
	if number != "" {
		if i := strings.IndexByte("smhd", number[len(number)-1]); i >= 0 {
			number, unit = number[:len(number)-1], [...]time.Duration{time.Second, time.Minute, time.Hour, 24 * time.Hour}[i]
		}
	}
	n, err := strconv.ParseFloat(number, 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) || n < 0 || math.IsNaN(n) {
		return 0, command.Usagef("invalid time interval %s", command.QuoteValue(text))
	}
	return time.Duration(min(math.Ceil(n*float64(unit)), float64(forever/2))), nil
}
