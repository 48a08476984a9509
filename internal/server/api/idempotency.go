package api

import (
	"slices"

	"github.com/nacre-sh/nacre/internal/server/fleet"
)

func (c *call) key() string { return c.r.Header.Get("Idempotency-Key") }

func (c *call) attempt() fleet.Attempt {
	return fleet.Attempt{Key: c.key(), Request: slices.Concat([]byte(c.r.Pattern+"\n"), c.body)}
}

// recall returns the answer to an earlier try of this call, or nil.
func (c *call) recall(hold *fleet.Hold) ([]byte, error) {
	if c.key() == "" {
		return nil, nil
	}
	answer, found, err := hold.Recall(c.attempt())
	if found {
		c.w.Header().Set("Idempotent-Replayed", "true")
	}
	return answer, err
}

// commit saves the shell, and with it the answer for any later try.
func (c *call) commit(hold *fleet.Hold, answer []byte) error {
	if c.key() == "" {
		return hold.Commit(c.ctx)
	}
	return hold.CommitAnswer(c.ctx, c.attempt(), answer)
}
