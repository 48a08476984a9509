package volume

import (
	"errors"
	"io/fs"
	"syscall"

	"github.com/nacre-sh/nacre/internal/abi"
)

// errnos pairs the host's numbers, which differ from system to system, with the sandbox's.
var errnos = [...]struct {
	host    syscall.Errno
	sandbox abi.Errno
}{
	{syscall.ENOENT, abi.ENOENT}, {syscall.ENOTDIR, abi.ENOTDIR}, {syscall.ELOOP, abi.ELOOP},
	{syscall.EEXIST, abi.EEXIST}, {syscall.EISDIR, abi.EISDIR}, {syscall.EINVAL, abi.EINVAL},
	{syscall.EACCES, abi.EACCES}, {syscall.EPERM, abi.EPERM}, {syscall.EROFS, abi.EROFS},
	{syscall.ENOTEMPTY, abi.ENOTEMPTY}, {syscall.ENAMETOOLONG, abi.ENAMETOOLONG},
	{syscall.EBADF, abi.EBADF}, {syscall.EAGAIN, abi.EAGAIN}, {syscall.ENOMEM, abi.ENOMEM},
	{syscall.EBUSY, abi.EBUSY}, {syscall.ETXTBSY, abi.EBUSY}, {syscall.EXDEV, abi.EXDEV},
	{syscall.EMFILE, abi.EMFILE}, {syscall.ENFILE, abi.EMFILE}, {syscall.EFBIG, abi.EFBIG},
	{syscall.ENOSPC, abi.ENOSPC}, {syscall.EDQUOT, abi.EDQUOT}, {syscall.EMLINK, abi.EMLINK},
	{syscall.ENOTSUP, abi.ENOTSUP},
	{syscall.ENXIO, abi.EACCES}, // from opening a socket or FIFO, which is refused anyway
}

// Errno turns any error into an [abi.Errno], which drops whatever host path it held. Nil stays nil.
func Errno(err error) error {
	if err == nil {
		return nil
	}
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		for _, pair := range errnos {
			if pair.host == errno {
				return pair.sandbox
			}
		}
	}
	if errno, ok := errors.AsType[abi.Errno](err); ok {
		return errno
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return abi.ENOENT
	case errors.Is(err, fs.ErrExist):
		return abi.EEXIST
	case errors.Is(err, fs.ErrPermission):
		return abi.EACCES
	case errors.Is(err, fs.ErrInvalid):
		return abi.EINVAL
	case errors.Is(err, fs.ErrClosed):
		return abi.EBADF
	case errors.Is(err, errors.ErrUnsupported):
		return abi.ENOTSUP
	}
	return abi.EIO
}

// HostError reverses Errno, for callers that test an error as they would one from package os.
func HostError(err error) error {
	for _, pair := range errnos {
		if err == pair.sandbox {
			return pair.host
		}
	}
	return err
}
