package repo

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/nacre-sh/nacre/internal/abi"
)

// pack is a pack and its index, both read piece by piece.
type pack struct {
	k    abi.Kernel
	path string // without the extension

	index          abi.FD
	indexSize      int64
	fanout         [257]int // fanout[b] objects have a first byte below b
	names, offsets table

	data abi.FD // NoFD until an object is needed
	end  int64  // of the objects
}

// table is an array in a pack's index, read in pages.
type table struct {
	start         int64
	width, stride int
	pages         map[int][]byte
}

const (
	fanoutSize   = 256 * 4
	pageRows     = 128
	maxPages     = 4096
	indexMagicV2 = "\xfftOc\x00\x00\x00\x02"
)

func openPack(k abi.Kernel, path string) *pack {
	fd, stat, err := openFile(k, path+".idx")
	if err != nil {
		Dief("unable to read %s.idx: %v%s", path, err, packHint(err))
	}
	p := &pack{k: k, path: path, index: fd, indexSize: stat.Size, data: abi.NoFD}
	fanout, modern := bytes.CutPrefix(p.readIndex(0, len(indexMagicV2)+fanoutSize), []byte(indexMagicV2))
	for b := range 256 {
		if p.fanout[b+1] = int(binary.BigEndian.Uint32(fanout[4*b:])); p.fanout[b+1] < p.fanout[b] {
			Dief("non-monotonic index %s.idx", path)
		}
	}
	count := int64(p.count())
	end := fanoutSize + count*(4+idSize)
	p.offsets = table{start: fanoutSize, width: 4, stride: 4 + idSize}
	p.names = table{start: fanoutSize + 4, width: idSize, stride: 4 + idSize}
	if modern {
		p.names = table{start: int64(len(indexMagicV2) + fanoutSize), width: idSize, stride: idSize}
		p.offsets = table{start: p.names.start + count*(idSize+4), width: 4, stride: 4}
		end = p.offsets.start + 4*count
	}
	if extra := stat.Size - end - 2*idSize; extra < 0 || extra > 8*count || extra%8 != 0 {
		Dief("wrong index file size in %s.idx", path)
	}
	return p
}

// packHint is the way round a failure to open a pack, each of which keeps up to two files open.
func packHint(err error) string {
	if errors.Is(err, abi.EMFILE) {
		return "\nhint: the repository has too many packs; run 'git gc' on the host, or raise the policy's limit on descriptors"
	}
	return ""
}

func (p *pack) count() int { return p.fanout[256] }

func (p *pack) readIndex(offset int64, size int) []byte {
	b := make([]byte, size)
	if n, _ := p.k.ReadAt(p.index, b, offset); n < size {
		Dief("index file %s.idx is too small", p.path)
	}
	return b
}

func (p *pack) row(t *table, i int) []byte {
	page, ok := t.pages[i/pageRows]
	if !ok {
		if t.pages == nil || len(t.pages) == maxPages {
			t.pages = map[int][]byte{}
		}
		first := i - i%pageRows
		page = p.readIndex(t.start+int64(first)*int64(t.stride), min(pageRows, p.count()-first)*t.stride)
		t.pages[i/pageRows] = page
	}
	return page[i%pageRows*t.stride:][:t.width]
}

func (p *pack) name(i int) ID { return ID(p.row(&p.names, i)) }

// search returns the position of the first name that is not below id, and whether that is id.
func (p *pack) search(id ID) (int, bool) {
	low, high := p.fanout[id[0]], p.fanout[int(id[0])+1]
	for low < high {
		middle := (low + high) / 2
		switch bytes.Compare(p.row(&p.names, middle), id[:]) {
		case 0:
			return middle, true
		case -1:
			low = middle + 1
		default:
			high = middle
		}
	}
	return low, false
}

func (p *pack) find(id ID) (offset int64, ok bool) {
	i, ok := p.search(id)
	if !ok {
		return 0, false
	}
	const large = 1 << 31
	offset = int64(binary.BigEndian.Uint32(p.row(&p.offsets, i)))
	if offset >= large && p.offsets.stride == 4 {
		at := p.offsets.start + 4*int64(p.count()) + 8*(offset-large)
		offset = int64(binary.BigEndian.Uint64(p.readIndex(at, 8)))
	}
	return offset, true
}
