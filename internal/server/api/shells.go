package api

import (
	"net/http"
	"strconv"
	"time"

	"github.com/nacre-sh/nacre/internal/server/fleet"
)

const (
	defaultPage = 100
	maxPage     = 1000
)

type shellJSON struct {
	ID          string    `json:"id"`
	CreatedAt   time.Time `json:"created_at"`
	UsedAt      time.Time `json:"used_at"`
	StoredBytes int64     `json:"stored_bytes"`
}

func describeShell(info fleet.Info) shellJSON {
	return shellJSON{info.ID, info.Created, info.Used, info.Bytes}
}

func (c *call) replyNewShell(info fleet.Info, err error) error {
	if err != nil {
		return err
	}
	c.shell = info.ID
	c.w.Header().Set("Location", "/v1/shells/"+info.ID)
	return c.reply(http.StatusCreated, encode(describeShell(info)))
}

func createShell(c *call) error {
	if err := decode(c.body, new(struct{})); err != nil {
		return err
	}
	return c.replyNewShell(c.shells.Create(c.ctx, c.tenant().Name))
}

func forkShell(c *call) error {
	if err := decode(c.body, new(struct{})); err != nil {
		return err
	}
	return c.replyNewShell(c.shells.Fork(c.ctx, c.tenant().Name, c.shell))
}

func getShell(c *call) error {
	info, err := c.shells.Get(c.ctx, c.tenant().Name, c.shell)
	if err != nil {
		return err
	}
	return c.reply(http.StatusOK, encode(describeShell(info)))
}

func deleteShell(c *call) error {
	if err := c.shells.Delete(c.ctx, c.tenant().Name, c.shell); err != nil {
		return err
	}
	return c.replyEmpty()
}

func listShells(c *call) (err error) {
	limit := defaultPage
	if c.query.Has("limit") {
		if limit, err = strconv.Atoi(c.query.Get("limit")); err != nil || limit < 1 || limit > maxPage {
			return problemf(invalidRequest, "limit must be a number from 1 to %d", maxPage)
		}
	}
	found, more, err := c.shells.List(c.ctx, c.tenant().Name, c.query.Get("after"), limit)
	if err != nil {
		return err
	}
	page := struct {
		Shells []shellJSON `json:"shells"`
		Next   string      `json:"next,omitempty"`
	}{Shells: make([]shellJSON, len(found))}
	for i, info := range found {
		page.Shells[i] = describeShell(info)
	}
	if more {
		page.Next = found[len(found)-1].ID
	}
	return c.reply(http.StatusOK, encode(page))
}
