package hostexec

import (
	"errors"
	"os"

	"github.com/nacre-sh/nacre/internal/host"
)

func probe(backend host.Backend) error {
	if backend == host.Unconfined {
		return nil
	}
	return errors.New("macOS does not have it")
}

func start(c *host.Command, files []*os.File) (*child, error) {
	if err := probe(c.Backend); err != nil {
		return nil, err
	}
	return startPlain(c, files)
}
