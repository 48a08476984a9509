package api

import (
	"bytes"
	"errors"
	"io"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/server/admit"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/transfer"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// A patch compares one file at a time, in the server's own memory. It streams one over maxCompared.
const (
	maxCompared   = 16 << 20
	memoryPerByte = 3
	memoryPerLine = 64
)

// getPatch counts as a run, since it can take seconds of a processor.
func getPatch(c *call) error {
	done, err := c.share.Run(c.ctx)
	if err != nil {
		return err
	}
	defer done()
	return c.transfer(c.acquire, func(hold *fleet.Hold) error {
		if controlsOf(hold).Policy.Profile == policy.Write {
			return problemf(conflict, "under the write profile changes reach the mount, so there is no patch; run git diff instead")
		}
		if err := c.chargeForPatch(hold); err != nil {
			return err
		}
		return c.download("text/x-diff", func(w io.Writer) error { return hold.Shell.Patch(c.ctx, w) })
	})
}

// chargeForPatch goes by the files as they are now, since the tenant has no say in what they were.
func (c *call) chargeForPatch(hold *fleet.Hold) error {
	changes, err := hold.Shell.Changes(c.ctx)
	if err != nil {
		return err
	}
	info, err := c.shells.Get(c.ctx, c.tenant().Name, c.shell)
	if err != nil {
		return err
	}
	var most int64
	for _, change := range changes {
		if change.Kind != vfs.Deleted && change.Mode.IsRegular() {
			size, lines, err := measure(controlsOf(hold).Tree, change.Path)
			if err != nil { // its mode keeps out a reader, and not the patch
				size = min(info.Bytes, maxCompared)
				lines = size
			}
			most = max(most, memoryPerByte*size+memoryPerLine*lines)
		}
	}
	err = c.charge(most)
	if refusal, ok := errors.AsType[*admit.Refusal](err); ok {
		refusal.Message = "there is no memory to spare for comparing the longest file; try again, or export a tar instead"
	}
	return err
}

// measure returns zeros for a file that is too large to be compared.
func measure(tree fsys.Tree, name string) (size, lines int64, err error) {
	f, err := transfer.Open(tree, name)
	if err != nil {
		return 0, 0, err
	}
	defer f.Close()
	if f.Size() > maxCompared {
		return 0, 0, nil
	}
	size, err = io.Copy((*lineCount)(&lines), io.LimitReader(f, f.Size()))
	return size, lines, err
}

type lineCount int64

func (n *lineCount) Write(b []byte) (int, error) {
	*n += lineCount(bytes.Count(b, []byte("\n")))
	return len(b), nil
}
