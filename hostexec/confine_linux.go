package hostexec

import (
	"os"

	"github.com/nacre-sh/nacre/internal/host"
)

func probe(backend host.Backend) error {
	switch backend {
	case host.Bubblewrap:
		_, err := workingBubblewrap()
		return err
	case host.Landlock:
		return landlockWorks()
	}
	return nil
}

func start(c *host.Command, files []*os.File) (*child, error) {
	if err := probe(c.Backend); err != nil {
		return nil, err
	}
	switch c.Backend {
	case host.Bubblewrap:
		bwrap, _ := workingBubblewrap()
		return startInBubblewrap(bwrap, c, files)
	case host.Landlock:
		return startInLandlock(c, files)
	}
	return startPlain(c, files)
}
