package fleet

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"time"

	"github.com/nacre-sh/nacre/internal/wire"
)

// What a shell remembers of the calls that had keys.
const (
	keyLife = 24 * time.Hour
	maxKeys = 10_000
	// maxAnswers bounds the bytes of the answers, but for the latest. Older keys are kept without theirs.
	maxAnswers = 4 << 20
)

// The errors of Recall. Neither call may be run.
var (
	ErrKeyReused  = errors.New("this idempotency key was used for another request; give each request a key of its own")
	ErrAnswerGone = errors.New("the request with this idempotency key has run, but its answer is no longer kept; look at the shell instead")
)

// Attempt is a call that its client may repeat.
type Attempt struct {
	// Key is the client's name for it, within one shell. A key is kept for a day, or until the shell has
	// had 10,000 more.
	Key string
	// Request is all that makes the call what it is, such as its route and body.
	Request []byte
}

// Recall returns the answer that an earlier try committed, if one did. It needs Acquire.
func (h *Hold) Recall(a Attempt) (answer []byte, found bool, err error) {
	rs := &h.resident.receipts
	rs.trim(time.Now())
	switch r := rs.byKey[digestOf([]byte(a.Key))]; {
	case r == nil:
		return nil, false, nil
	case r.request != digestOf(a.Request):
		return nil, false, ErrKeyReused
	case r.forgotten:
		return nil, false, ErrAnswerGone
	default:
		return r.answer, true, nil
	}
}

// CommitAnswer is Commit, and keeps the answer for Recall in the same write. So after a crash either
// the call has had no effect on the shell, or its answer is there. The answer must not change afterwards.
func (h *Hold) CommitAnswer(ctx context.Context, a Attempt, answer []byte) error {
	return h.commit(ctx, &receipt{key: digestOf([]byte(a.Key)), request: digestOf(a.Request), made: time.Now().Unix(), answer: answer})
}

type digest [16]byte

func digestOf(b []byte) digest {
	sum := sha256.Sum256(b)
	return digest(sum[:])
}

type receipt struct {
	key, request digest
	made         int64 // in Unix seconds
	answer       []byte
	forgotten    bool // the answer is
}

type receipts struct {
	list      []*receipt // oldest first
	byKey     map[digest]*receipt
	forgotten int // how many at the start of list are
	answers   int64
}

func (rs *receipts) add(r *receipt) {
	if rs.byKey == nil {
		rs.byKey = make(map[digest]*receipt)
	}
	rs.list, rs.byKey[r.key], rs.answers = append(rs.list, r), r, rs.answers+int64(len(r.answer))
	for ; rs.answers > maxAnswers && rs.forgotten < len(rs.list)-1; rs.forgotten++ {
		old := rs.list[rs.forgotten]
		rs.answers -= int64(len(old.answer))
		old.answer, old.forgotten = nil, true
	}
	rs.trim(time.Now())
}

func (rs *receipts) trim(now time.Time) {
	for len(rs.list) > maxKeys || len(rs.list) > 0 && now.Sub(time.Unix(rs.list[0].made, 0)) > keyLife {
		old := rs.list[0]
		if rs.byKey[old.key] == old {
			delete(rs.byKey, old.key)
		}
		rs.list[0] = nil
		rs.list, rs.forgotten, rs.answers = rs.list[1:], max(rs.forgotten-1, 0), rs.answers-int64(len(old.answer))
	}
}

func (rs *receipts) all() []*receipt {
	rs.trim(time.Now())
	return rs.list
}

// size is about how long they are when written.
func (rs *receipts) size() int64 { return rs.answers + 48*int64(len(rs.list)) }

// writeReceipts writes each behind its length, and then a zero.
func writeReceipts(w io.Writer, list []*receipt) error {
	var all, one wire.Encoder
	for _, r := range list {
		one.Buf = one.Buf[:0]
		one.Bytes(r.key[:])
		one.Bytes(r.request[:])
		one.Int(r.made)
		one.Bool(r.forgotten)
		one.Bytes(r.answer)
		all.Bytes(one.Buf)
	}
	all.Len(0)
	_, err := w.Write(all.Buf)
	return err
}

var errBadReceipt = errors.New("the shell's stored idempotency keys are damaged: restore a backup, or delete the shell")

func (rs *receipts) read(in *bufio.Reader) error {
	for {
		length, err := binary.ReadUvarint(in)
		if err != nil {
			return errBadReceipt
		} else if length == 0 {
			return nil
		}
		encoded, err := io.ReadAll(io.LimitReader(in, int64(length)))
		d := wire.NewDecoder(encoded)
		key, request := d.Bytes(), d.Bytes()
		r := &receipt{made: d.Int(), forgotten: d.Bool(), answer: d.Bytes()}
		if err != nil || d.Finish() != nil || len(key) != len(digest{}) || len(request) != len(digest{}) {
			return errBadReceipt
		}
		r.key, r.request = digest(key), digest(request)
		rs.add(r)
	}
}
