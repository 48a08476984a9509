package interp

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

// WriteFile writes a file of the Shell, at an absolute path, and makes its parent directories.
func (s *Shell) WriteFile(path string, data []byte) error {
	for i := 1; i < len(path); i++ {
		if path[i] == '/' {
			if err := s.tree.Mkdir(path[:i], 0o755); err != nil && err != abi.EEXIST {
				return err
			}
		}
	}
	if strings.HasSuffix(path, "/") {
		return nil
	}
	f, err := s.tree.Open(path, abi.OpenReplace, 0o644)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = f.WriteAt(data, 0)
	return err
}
