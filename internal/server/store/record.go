package store

import (
	"crypto/rand"
	"encoding/base32"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	// formatVersion rises with any change to what records or their data mean.
	formatVersion = 1
	headerName    = "Nacre-Record"
)

// newerFormat is the version of stored data that this program cannot read.
type newerFormat int

func (v newerFormat) Error() string {
	return fmt.Sprintf("the store has data in format %d, and this nacred reads up to %d: use a newer nacred", int(v), formatVersion)
}

// Key names a shell. A tenant's name may be any text.
type Key struct{ Tenant, ID string }

var idEncoding = base32.NewEncoding("0123456789abcdefghjkmnpqrstvwxyz").WithPadding(base32.NoPadding)

const idBytes = 20

// newID returns an id that cannot be guessed, and sorts by the time of its making.
func newID(now time.Time) string {
	id := binary.BigEndian.AppendUint64(nil, uint64(now.UnixMicro())<<8)[:7]
	random := make([]byte, idBytes-len(id))
	_, _ = rand.Read(random) // it never fails
	return idEncoding.EncodeToString(append(id, random...))
}

func validID(id string) bool {
	if len(id) != idEncoding.EncodedLen(idBytes) {
		return false
	}
	decoded, err := idEncoding.DecodeString(id)
	return err == nil && len(decoded) == idBytes
}

func tenantPrefix(tenant string) string {
	return shellPrefix + "t" + base64.RawURLEncoding.EncodeToString([]byte(tenant)) + "."
}

func (k Key) subject() string { return tenantPrefix(k.Tenant) + k.ID }

func keyOf(subject string) (Key, bool) {
	encoded, id, _ := strings.Cut(strings.TrimPrefix(subject, shellPrefix+"t"), ".")
	tenant, err := base64.RawURLEncoding.DecodeString(encoded)
	return Key{string(tenant), id}, err == nil && validID(id)
}

type kind string

const (
	mark    kind = "mark"    // holds no data: it makes, claims or frees the shell, or notes its use
	part    kind = "part"    // holds data that counts only once a commit follows
	commit  kind = "commit"  // holds the end of the data
	deleted kind = "deleted" // tells every node that the shell is gone
)

// record is the header of a message in a shell's log. Each describes the shell in full, so the last
// is all that a node needs to find, list, bill or expire it.
type record struct {
	Version int  `json:"v"`
	Kind    kind `json:"kind"`
	// Prev is the sequence number of the record before, and Nonce tells this one from any rival.
	Prev  uint64 `json:"prev"`
	Nonce string `json:"nonce"`

	Owner   string `json:"owner,omitempty"` // a session
	Created int64  `json:"created"`         // in Unix milliseconds, like Used
	Used    int64  `json:"used"`
	Bytes   int64  `json:"bytes,omitempty"`
	Pending bool   `json:"pending,omitempty"` // it does not exist until its first commit

	// Born is the sequence number of the first record, and Last that of the last commit. Each is
	// left out by the record that it would name.
	Born uint64 `json:"born,omitempty"`
	Last uint64 `json:"last,omitempty"`
	// The data are in the records after Base, up to Last. Weight is the cost of all those after Base.
	Base   uint64 `json:"base,omitempty"`
	Weight int64  `json:"weight,omitempty"`
	// Torn says that parts follow Last. Only a whole commit may follow parts that are not its own.
	Torn bool `json:"torn,omitempty"`

	seq uint64
}

// at returns the record as it stands at a sequence number.
func (r record) at(seq uint64) record {
	if r.seq = seq; r.Prev == 0 {
		r.Born = seq
	}
	if r.Kind == commit {
		r.Last = seq
	}
	return r
}

func (r record) exists() bool { return r.seq != 0 && r.Kind != deleted && !r.Pending }

func (r record) header() (nats.Header, error) {
	text, err := json.Marshal(r)
	return nats.Header{headerName: {string(text)}}, err
}

func parseRecord(header nats.Header, seq uint64) (r record, err error) {
	err = json.Unmarshal([]byte(header.Get(headerName)), &r)
	switch {
	case r.Version > formatVersion:
		return r, final{fmt.Errorf("%w: %w", ErrUnavailable, newerFormat(r.Version))}
	case err != nil || r.Version < 1:
		return r, final{errDamaged}
	}
	return r.at(seq), nil
}

// Info describes a shell.
type Info struct {
	ID      string
	Created time.Time
	// Used is the time of its last use that has been stored.
	Used time.Time
	// Bytes is what it counts against its tenant's limit.
	Bytes int64
}

func (r record) info(id string) Info {
	return Info{ID: id, Created: time.UnixMilli(r.Created).UTC(), Used: time.UnixMilli(r.Used).UTC(), Bytes: r.Bytes}
}
