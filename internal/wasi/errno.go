package wasi

import (
	"errors"

	"github.com/nacre-sh/nacre/internal/abi"
)

// BadDescriptor is WASI's number for EBADF.
const BadDescriptor = 8

var errnos = map[abi.Errno]uint16{
	abi.E2BIG: 1, abi.EACCES: 2, abi.EAGAIN: 6, abi.EBADF: BadDescriptor, abi.EBUSY: 10, abi.ECHILD: 12,
	abi.EDQUOT: 19, abi.EEXIST: 20, abi.EFAULT: 21, abi.EFBIG: 22, abi.EINTR: 27, abi.EINVAL: 28,
	abi.EIO: 29, abi.EISDIR: 31, abi.ELOOP: 32, abi.EMFILE: 33, abi.EMLINK: 34, abi.ENAMETOOLONG: 37,
	abi.ENOENT: 44, abi.ENOEXEC: 45, abi.ENOMEM: 48, abi.ENOSPC: 51, abi.ENOSYS: 52, abi.ENOTDIR: 54,
	abi.ENOTEMPTY: 55, abi.ENOTSUP: 58, abi.ENXIO: 60, abi.EPERM: 63, abi.EPIPE: 64, abi.ERANGE: 68,
	abi.EROFS: 69, abi.ESPIPE: 70, abi.ESRCH: 71, abi.EXDEV: 75,
}

func errnoOf(err error) uint16 {
	if err == nil {
		return 0
	}
	if e, _ := errors.AsType[abi.Errno](err); errnos[e] != 0 {
		return errnos[e]
	}
	return errnos[abi.EIO]
}
