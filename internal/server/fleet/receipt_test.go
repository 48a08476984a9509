package fleet

import (
	"bufio"
	"bytes"
	"fmt"
	"testing"
	"time"
)

func TestKeysGoWhenOldOrTooMany(t *testing.T) {
	var kept, loaded receipts
	key, now := func(i int) digest { return digestOf(fmt.Append(nil, i)) }, time.Now()
	for i := range maxKeys + 1 {
		kept.add(&receipt{key: key(i), made: now.Unix() + int64(i), answer: []byte("answer")})
	}
	var saved bytes.Buffer
	if err := writeReceipts(&saved, kept.all()); err != nil || int64(saved.Len()) > kept.size() {
		t.Fatalf("wrote %d bytes for a size of %d: %v", saved.Len(), kept.size(), err)
	}
	if err := loaded.read(bufio.NewReader(&saved)); err != nil {
		t.Fatal(err)
	}
	if loaded.byKey[key(0)] != nil || string(loaded.byKey[key(1)].answer) != "answer" {
		t.Error("the oldest key, and no other, should have gone")
	}
	loaded.trim(now.Add(keyLife + (maxKeys-1)*time.Second))
	if len(loaded.byKey) != 1 || loaded.byKey[key(maxKeys)] == nil || loaded.answers != int64(len("answer")) {
		t.Errorf("%d keys and %d bytes of answers are left", len(loaded.byKey), loaded.answers)
	}
}
