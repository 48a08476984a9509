package dump

import (
	"slices"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// shasum is a hashsum whose algorithm is an option.
type shasum struct{ hashsum }

func (c *shasum) Declare(d *command.Decl) {
	c.algorithm = bulk.SHA1
	c.hashsum.Declare(d)
	d.Flag("-a, --algorithm=NUMBER", "use SHA 1, 224, 256, 384 or 512").Func(c.setAlgorithm)
	d.Note("Messages are worded as sha1sum words them. With -c, any algorithm but SHA1 must be named by -a.")
}

func (c *shasum) setAlgorithm(number string) error {
	i := slices.Index(algorithmTags[:], "SHA"+number)
	if i < 0 {
		return command.Unsupported("the algorithm "+command.QuoteValue(number), "use 1, 224, 256, 384 or 512")
	}
	c.algorithm = bulk.Algorithm(i)
	return nil
}
