package api

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/server/admit"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/transfer"
	"github.com/nacre-sh/nacre/interp"
)

// code names a kind of failure, for good.
type code string

const (
	invalidRequest   code = "invalid_request"
	unauthorized     code = "unauthorized"
	permissionDenied code = "permission_denied"
	routeNotFound    code = "route_not_found"
	shellNotFound    code = "shell_not_found"
	fileNotFound     code = "file_not_found"
	jobNotFound      code = "job_not_found"
	artifactNotFound code = "artifact_not_found"
	methodNotAllowed code = "method_not_allowed"
	slowClient       code = "slow_client"
	conflict         code = "conflict"
	answerGone       code = "answer_gone"
	tooLarge         code = "too_large"
	noSpace          code = "no_space"
	keyReused        code = "key_reused"
	tooManyRequests  code = "too_many_requests"
	tooManyRuns      code = "too_many_runs"
	tooManyShells    code = "too_many_shells"
	storageFull      code = "storage_full"
	internalError    code = "internal_error"
	overloaded       code = "overloaded"
	unavailable      code = "unavailable"

	// No client sees these. The one is for another node, and the other for the log.
	misdirected code = "misdirected"
	hungUp      code = "hung_up"
)

var statuses = map[code]int{
	invalidRequest: 400, unauthorized: 401, permissionDenied: 403,
	routeNotFound: 404, shellNotFound: 404, fileNotFound: 404, jobNotFound: 404, artifactNotFound: 404,
	methodNotAllowed: 405, slowClient: 408, conflict: 409, answerGone: 410, tooLarge: 413, noSpace: 413, keyReused: 422,
	tooManyRequests: 429, tooManyRuns: 429, tooManyShells: 429, storageFull: 429,
	internalError: 500, overloaded: 503, unavailable: 503,
	misdirected: http.StatusMisdirectedRequest, hungUp: 499,
}

// problem is a failure as the client is told of it.
type problem struct {
	Code    code   `json:"code"`
	Message string `json:"message"`

	retryAfter time.Duration
}

func problemf(c code, format string, args ...any) *problem {
	p := &problem{Code: c, Message: fmt.Sprintf(format, args...)}
	switch c {
	case unavailable:
		p.retryAfter = time.Second
	case tooManyShells, storageFull:
		p.retryAfter = time.Minute // it takes a deletion or an expiry
	}
	return p
}

func (p *problem) Error() string { return p.Message }

func (p *problem) json() []byte {
	return encode(struct {
		Error *problem `json:"error"`
	}{p})
}

var refusals = map[admit.Limit]code{admit.RequestRate: tooManyRequests, admit.ConcurrentRuns: tooManyRuns, admit.NodeMemory: overloaded}

// classify words an error for the client. What it does not know it does not show, since that may name the host's paths.
func classify(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	if refusal, ok := errors.AsType[*admit.Refusal](err); ok {
		return &problem{Code: refusals[refusal.Limit], Message: refusal.Message, retryAfter: refusal.RetryAfter}
	}
	if limit, ok := errors.AsType[*fleet.LimitError](err); ok && limit.Shells > 0 {
		return problemf(tooManyShells, "%v", limit)
	} else if ok {
		return problemf(storageFull, "%v", limit)
	}
	switch {
	case errors.Is(err, fleet.ErrNotFound):
		return problemf(shellNotFound, "there is no such shell; it may have expired, and POST /v1/shells makes one")
	case errors.Is(err, fleet.ErrUnavailable):
		return problemf(unavailable, "%v", err)
	case errors.Is(err, interp.ErrClosed):
		return problemf(unavailable, "the shell was closed during the call, whose changes were not kept; try again")
	case errors.Is(err, fleet.ErrUnfit):
		return problemf(conflict, "%v", err)
	case errors.Is(err, fleet.ErrKeyReused):
		return problemf(keyReused, "%v", err)
	case errors.Is(err, fleet.ErrAnswerGone):
		return problemf(answerGone, "%v", err)
	case errors.Is(err, transfer.ErrArchive):
		return problemf(invalidRequest, "%v", err)
	case errors.Is(err, context.Canceled):
		return problemf(hungUp, "the request was cancelled")
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		if errno, ok := failure.Err.(abi.Errno); ok {
			return fileProblem(failure.Path, errno)
		}
	}
	return problemf(internalError, "nacred failed; try again, or ask the operator to look in its log")
}

func fileProblem(name string, errno abi.Errno) *problem {
	c, way := conflict, "look at the path with ls -l, or name another"
	switch errno {
	case abi.ENOENT:
		c, way = fileNotFound, "give the whole path, as in …/files/workspace/NAME"
	case abi.EACCES, abi.EPERM, abi.EROFS:
		c, way = permissionDenied, "use a path that a script could, such as one in /workspace or /tmp"
	case abi.ENOSPC, abi.EDQUOT, abi.EFBIG:
		c, way = noSpace, "nothing was written; send less, or remove some files first"
	case abi.EINVAL, abi.ENAMETOOLONG:
		c, way = invalidRequest, "give a shorter name, without a NUL"
	case abi.EISDIR:
		way = "name a file, or use …/tar/ for a directory"
	}
	return problemf(c, "%.1000q: %v; %s", name, errno, way)
}
