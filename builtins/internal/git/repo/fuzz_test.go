package repo

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/abi"
)

// packFiles is a kernel that has a pack's index, as descriptor 0, and the pack, as 1.
type packFiles struct {
	abi.Kernel
	files [2][]byte
}

func (k *packFiles) Open(path string, _ abi.OpenFlags, _ abi.Mode) (abi.FD, error) {
	return abi.FD(strings.Count(path, ".pack")), nil
}

func (k *packFiles) Fstat(fd abi.FD) (abi.Stat, error) {
	return abi.Stat{Size: int64(len(k.files[fd]))}, nil
}

func (k *packFiles) ReadAt(fd abi.FD, b []byte, offset int64) (int, error) {
	n, _ := bytes.NewReader(k.files[fd]).ReadAt(b, offset)
	return n, nil
}

func deflate(text string) []byte {
	var b bytes.Buffer
	w := zlib.NewWriter(&b)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return b.Bytes()
}

// FuzzPack reads an object that is stored as a delta, and wants it whole or a Fatal.
func FuzzPack(f *testing.F) {
	const want = "hello, world"
	id := Hash(TypeBlob, []byte(want))
	base := append([]byte{0x35}, deflate("hello")...)
	pack := slices.Concat([]byte("PACK\x00\x00\x00\x02\x00\x00\x00\x01"), base,
		[]byte{0x6c, byte(len(base))}, deflate("\x05\x0c\x90\x05\x07, world"), make([]byte, idSize))
	index := make([]byte, fanoutSize)
	for b := int(id[0]); b < 256; b++ {
		index[4*b+3] = 1
	}
	index = slices.Concat(binary.BigEndian.AppendUint32(index, uint32(packHeaderSize+len(base))), id[:], make([]byte, 2*idSize))
	f.Add(index, pack)
	f.Add(index, pack[:30])
	f.Fuzz(func(t *testing.T, fuzzedIndex, fuzzedPack []byte) {
		var got []byte
		fatal := Catch(func() {
			r := Repo{replacements: map[ID]ID{}}
			r.store.dirs, r.store.packs = []*objectDir{}, append(r.store.packs, openPack(&packFiles{files: [2][]byte{fuzzedIndex, fuzzedPack}}, "p"))
			got = r.Blob(id)
		})
		if sound := bytes.Equal(fuzzedIndex, index) && bytes.Equal(fuzzedPack, pack); (sound || fatal == nil) && string(got) != want {
			t.Errorf("got %q, %v", got, fatal)
		}
	})
}

// FuzzIndex wants an error or entries in order. The zero checksum lets any change reach the parser.
func FuzzIndex(f *testing.F) {
	entry := append(make([]byte, entryFixedSize-1), 1)
	f.Add(slices.Concat([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01"), entry, []byte("a\x00TREE\x00\x00\x00\x06\x00-1 0\n")))
	f.Add(slices.Concat([]byte("DIRC\x00\x00\x00\x04\x00\x00\x00\x02"), entry, []byte("\x00a\x00"), entry, []byte("\x01b\x00")))
	f.Fuzz(func(t *testing.T, body []byte) {
		var x Index
		if x.parse(append(slices.Clone(body), make([]byte, idSize)...)) != nil {
			return
		}
		for i, e := range x.Entries {
			if x.Find(e.Path, e.Stage) != &x.Entries[i] {
				t.Errorf("entry %d, %q, is not found", i, e.Path)
			}
		}
	})
}
