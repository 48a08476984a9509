package tree

import (
	"crypto/sha256"
	"time"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/vfs/internal/layer"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// clockTick is more than the grain of the host's file times.
const clockTick = 20 * time.Millisecond

// hostScratch is the journal's view of /tmp or the home directory under SharedScratch. Host programs
// write there unseen, so a change is found by a walk, and then the whole directory is saved.
type hostScratch struct {
	path  string
	files volume.Volume
	cfg   fsys.Config
	saved survey
}

// survey sums up a directory. Any change to a file changes its ctime, and so the sum.
type survey struct {
	sum            [sha256.Size]byte
	bytes, entries int64
	latest         int64 // ctime
}

func newHostScratch(p *point, cfg fsys.Config) *hostScratch {
	h := &hostScratch{path: "/" + p.name, files: p.scratch, cfg: cfg}
	h.saved.sum = sha256.Sum256(nil)
	return h
}

func (h *hostScratch) survey() (s survey) {
	var e wire.Encoder
	hash := sha256.New()
	for dirs := []string{""}; len(dirs) > 0; dirs = dirs[1:] {
		entries, _ := h.files.ReadDir(dirs[0], true) // what cannot be listed fails the capture
		for _, entry := range entries {
			st, name := entry.Stat, volume.Join(dirs[0], entry.Name)
			if st == nil {
				continue
			}
			e.Buf = e.Buf[:0]
			e.String(name)
			e.Uint(st.Ino)
			e.Int(st.Ctime)
			hash.Write(e.Buf)
			s.bytes, s.entries, s.latest = s.bytes+int64(len(entry.Name)), s.entries+1, max(s.latest, st.Ctime)
			if st.Mode.IsDir() {
				dirs = append(dirs, name)
			} else {
				s.bytes += st.Size
			}
		}
	}
	hash.Sum(s.sum[:0])
	return s
}

func (h *hostScratch) changed() bool { return h.survey() != h.saved }

// settle takes the survey that later ones are compared with, and waits until a write would show in one.
func (h *hostScratch) settle() {
	h.saved = h.survey()
	time.Sleep(min(clockTick, clockTick-time.Since(time.Unix(0, h.saved.latest))))
}

func (h *hostScratch) newLayer() *layer.Layer {
	st, _ := h.files.Lstat("") // the mode is of no use on the host, and only a guess elsewhere
	return layer.New(layer.NewQuota(h.cfg.MaxBytes, h.cfg.MaxEntries, nil), tempDev, st.Mode.Perm()|0o700)
}

func (h *hostScratch) capture() (*layer.Delta, error) {
	h.settle()
	copied := h.newLayer()
	copied.StartJournal()
	if err := volume.Copy(copied, h.files); err != nil {
		return nil, err
	}
	if err := copied.Chtimes("", h.saved.latest, h.saved.latest); err != nil { // so that even an empty one is a change
		return nil, err
	}
	return layer.Capture([]*layer.Layer{copied}, true)[0], nil
}

func (h *hostScratch) install(image *layer.Image) error {
	loaded := h.newLayer()
	if err := loaded.Install(image); err != nil {
		return err
	}
	defer h.settle()
	return volume.Copy(h.files, loaded)
}
