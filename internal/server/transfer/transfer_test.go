package transfer_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/server/transfer"
	"github.com/nacre-sh/nacre/internal/wiring"
	_ "github.com/nacre-sh/nacre/vfs"
)

var limits = transfer.Limits{Bytes: 1 << 20, Entries: 100}

type failer interface{ Fatal(...any) }

func check(t failer, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// archive makes a tar of members written as "dir/", "file=text", "link->target", "hard=>target" or "fifo|".
func archive(t failer, members ...string) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for _, m := range members {
		h, text := &tar.Header{Name: m, Typeflag: tar.TypeDir, Mode: 0o4750, Format: tar.FormatGNU}, ""
		if name, target, ok := strings.Cut(m, "->"); ok {
			h.Name, h.Linkname, h.Typeflag = name, target, tar.TypeSymlink
		} else if name, target, ok := strings.Cut(m, "=>"); ok {
			h.Name, h.Linkname, h.Typeflag = name, target, tar.TypeLink
		} else if name, data, ok := strings.Cut(m, "="); ok {
			h.Name, h.Size, h.Typeflag, text = name, int64(len(data)), tar.TypeReg, data
		} else if strings.HasSuffix(m, "|") {
			h.Typeflag = tar.TypeFifo
		}
		check(t, w.WriteHeader(h))
		_, err := io.WriteString(w, text)
		check(t, err)
	}
	check(t, w.Close())
	return out.Bytes()
}

func gzipped(t failer, data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	check(t, errors.Join(err, w.Close()))
	return out.Bytes()
}

// newTree has /tmp/in with some files, and /tmp/out beside it.
func newTree(t failer) fsys.Store {
	tree, err := wiring.NewTree(nil, fsys.Config{MaxBytes: 64 << 10})
	check(t, err)
	check(t, transfer.Import(tree, "/tmp", bytes.NewReader(archive(t, "in/a=old", "in/b/a=old", "in/c->../out", "out/a=kept")), limits))
	return tree
}

// show lists what a directory holds, as archive takes it.
func show(t failer, tree fsys.Tree, dir string) string {
	var out bytes.Buffer
	check(t, transfer.Export(tree, dir, &out))
	var members []string
	for r := tar.NewReader(&out); ; {
		h, err := r.Next()
		if err == io.EOF {
			return strings.Join(members, " ")
		}
		check(t, err)
		text, err := io.ReadAll(r)
		check(t, err)
		members = append(members, h.Name+map[byte]string{tar.TypeReg: "=", tar.TypeSymlink: "->", tar.TypeLink: "=>"}[h.Typeflag]+h.Linkname+string(text))
	}
}

func TestImport(t *testing.T) {
	tree := newTree(t)
	data := gzipped(t, archive(t, "./", "./a=new", "a=>a", "c/", "c/\xff\n=\x00\xfe", "d/e/f=>a", "g->/nowhere"))
	check(t, transfer.Import(tree, "/tmp/in", bytes.NewReader(data), limits))
	if got, want := show(t, tree, "/tmp/in"), "a=new b/ b/a=old c/ c/\xff\n=\x00\xfe d/ d/e/ d/e/f=>a g->/nowhere"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, name := range []string{"/tmp/in/a", "/tmp/in/c"} {
		if st, _ := tree.Stat(name, false); st.Mode.Perm() != 0o750 || st.Mtime != 0 {
			t.Errorf("%s has mode %o and time %d", name, st.Mode, st.Mtime)
		}
	}
}

func TestAFailedImportChangesNothing(t *testing.T) {
	after := func(members ...string) []byte {
		return archive(t, append([]string{"a=new", "n/e/w=new"}, members...)...)
	}
	badSum := gzipped(t, after())
	badSum[len(badSum)-5]++
	for name, c := range map[string]struct {
		data []byte
		want error
	}{
		"dot dot":            {after("../out/a=x"), transfer.ErrArchive},
		"absolute":           {after("/tmp/out/a=x"), transfer.ErrArchive},
		"an old link":        {after("c/a=x"), transfer.ErrArchive},
		"its own link":       {after("l->/tmp/out", "l/a=x"), transfer.ErrArchive},
		"a hard link out":    {after("h=>../out/a"), transfer.ErrArchive},
		"one through a link": {after("h=>c/a"), transfer.ErrArchive},
		"a FIFO":             {after("p|"), transfer.ErrArchive},
		"cut short":          {after("z=" + strings.Repeat("z", 2000))[:3000], transfer.ErrArchive},
		"a bad checksum":     {badSum, transfer.ErrArchive},
		"no tar":             {[]byte("hello"), transfer.ErrArchive},
		"empty":              {nil, transfer.ErrArchive},
		"over a directory":   {after("b=x"), abi.EISDIR},
		"below a file":       {after("a/b=x"), abi.ENOTDIR},
		"over the quota":     {after("z=" + strings.Repeat("z", 65<<10)), abi.ENOSPC},
		"too many members":   {after(strings.Fields(strings.Repeat("b/ ", 100))...), abi.ENOSPC},
		"endless padding":    {gzipped(t, append(after(), make([]byte, 4<<20)...)), abi.ENOSPC},
	} {
		tree := newTree(t)
		before := show(t, tree, "/tmp")
		if err := transfer.Import(tree, "/tmp/in", bytes.NewReader(c.data), limits); !errors.Is(err, c.want) || show(t, tree, "/tmp") != before {
			t.Errorf("%s gave %v, and left %s", name, err, show(t, tree, "/tmp"))
		}
	}
}

func TestAnyImportIsConfinedAndAllOrNothing(t *testing.T) {
	name := rapid.StringMatching(`([abc]|\.)(/([abc]|\.\.?)){0,2}`)
	member := rapid.Custom(func(t *rapid.T) string {
		return name.Draw(t, "name") + rapid.OneOf(rapid.StringMatching(`/|=new|->(\.\.|/tmp)/out(/a)?`),
			rapid.Map(name, func(target string) string { return "=>" + target })).Draw(t, "kind")
	})
	rapid.Check(t, func(t *rapid.T) {
		tree := newTree(t)
		before := show(t, tree, "/tmp")
		err := transfer.Import(tree, "/tmp/in", bytes.NewReader(archive(t, rapid.SliceOfN(member, 1, 5).Draw(t, "members")...)), limits)
		after := show(t, tree, "/tmp")
		if err != nil && after != before || !strings.HasSuffix(after, " out/ out/a=kept") || strings.Contains(after, ".nacre") {
			t.Fatalf("gave %v, and left %s", err, after)
		}
	})
}

func TestWriteFile(t *testing.T) {
	tree := newTree(t)
	check(t, tree.Symlink("a", "/tmp/in/link"))
	check(t, transfer.WriteFile(tree, "/tmp/in/link", strings.NewReader("new")))
	check(t, transfer.WriteFile(tree, "/tmp/in/c/x/y", strings.NewReader("")))
	want := "in/ in/a=new in/b/ in/b/a=old in/c->../out in/link->a out/ out/a=kept out/x/ out/x/y="
	if st, _ := tree.Stat("/tmp/in/a", false); st.Mode.Perm() != 0o750 {
		t.Errorf("the mode became %o", st.Mode)
	}
	for name, wantErr := range map[string]error{
		"/tmp/in/a": io.ErrClosedPipe, "/tmp/p/q": io.ErrClosedPipe, "/tmp/in": abi.EISDIR, "/tmp/in/a/b": abi.ENOTDIR,
		"/etc/x": abi.EROFS, "/dev/null": abi.ENOTSUP,
	} {
		err := transfer.WriteFile(tree, name, io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrClosedPipe)))
		if got := show(t, tree, "/tmp"); !errors.Is(err, wantErr) || got != want {
			t.Errorf("%s gave %v, and left %s", name, err, got)
		}
	}
}
