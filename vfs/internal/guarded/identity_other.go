//go:build !unix

package guarded

import (
	"io/fs"

	"github.com/nacre-sh/nacre/internal/abi"
)

const noBlock = 0

func systemIdentity(fs.FileInfo, *abi.Stat) bool { return false }
