package tenant

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

const (
	// tokenPrefix lets people and secret scanners know a token when they see one.
	tokenPrefix = "nacre_"
	hashPrefix  = "sha256:"
)

// hash is what is kept of a token. A token is 128 random bits, so a slow hash would add nothing.
type hash [sha256.Size]byte

func newToken() string { return tokenPrefix + rand.Text() }

// Redact overwrites, in text, the secret part of whatever looks like a token.
func Redact(text []byte) {
	const minSecret = 26 // as [rand.Text] gives
	for found := true; found; {
		_, text, found = bytes.Cut(text, []byte(tokenPrefix))
		if n := len(text) - len(bytes.TrimLeft(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567")); n >= minSecret {
			copy(text, bytes.Repeat([]byte("*"), n))
		}
	}
}

func hashOf(token string) hash { return sha256.Sum256([]byte(token)) }

func (h hash) String() string { return hashPrefix + hex.EncodeToString(h[:]) }

// parseHash never quotes its input, which may be a token pasted by mistake.
func parseHash(text string) (hash, error) {
	digits, found := strings.CutPrefix(strings.ToLower(text), hashPrefix)
	sum, err := hex.DecodeString(digits)
	if !found || err != nil || len(sum) != sha256.Size {
		return hash{}, errors.New(`expected a token's hash, as "sha256:" and 64 hexadecimal digits; "nacred token" adds one`)
	}
	return hash(sum), nil
}
