//go:build !wasip1

package archive_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

const quota = 1 << 20

// member is a regular file unless its kind is another of tar's types. Its text is its data or its destination.
type member struct {
	Kind       byte
	Name, Text string
}

func tarOf(members ...member) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, m := range members {
		h := &tar.Header{Typeflag: m.Kind, Name: m.Name, Mode: 0o777, Linkname: m.Text}
		if m.Kind == tar.TypeReg {
			h.Size, h.Linkname = int64(len(m.Text)), ""
		}
		_ = w.WriteHeader(h)
		_, _ = w.Write([]byte(m.Text)[:h.Size])
	}
	w.Close()
	return b.Bytes()
}

func zipOf(members ...member) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, m := range members {
		h := &zip.FileHeader{Name: m.Name, Method: zip.Deflate}
		switch h.SetMode(0o777); m.Kind {
		case tar.TypeDir:
			h.Name += "/"
		case tar.TypeSymlink:
			h.SetMode(fs.ModeSymlink | 0o777)
		}
		data, _ := w.CreateHeader(h)
		_, _ = data.Write([]byte(m.Text))
	}
	w.Close()
	return b.Bytes()
}

func gzipOf(data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(data)
	w.Close()
	return b.Bytes()
}

// newRunner returns a function that runs a script in a new shell, whose files are all in memory,
// with the archive in /tmp/archive.
func newRunner(t *testing.T) func(archive []byte, script string) (output string) {
	engine, err := interp.NewEngine(t.Context(), interp.EngineConfig{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { engine.Close() })
	return func(archive []byte, script string) string {
		shell, err := engine.NewShell(t.Context(), interp.ShellConfig{Policy: policy.Policy{Limits: policy.Limits{FileBytes: quota}}})
		if err != nil {
			t.Fatal(err)
		}
		defer shell.Close()
		result, err := shell.Run(t.Context(), interp.Request{Script: "cd /tmp; cat >archive; exec 2>&1; " + script, Stdin: bytes.NewReader(archive)})
		if err != nil {
			t.Fatal(err)
		}
		return string(result.Stdout)
	}
}

func TestNoArchiveChangesWhatIsOutsideItsTarget(t *testing.T) {
	run := newRunner(t)
	paths := rapid.SampledFrom([]string{
		".", "..", "a", "b", "a/b", "a/secret", "b/secret", "a/new", "a/out/secret", "../out", "../out/secret", "a/../../out/new",
		"/tmp/out", "/tmp/out/secret", "planted", "planted/secret", "planted/new",
	})
	kinds := rapid.SampledFrom([]byte{tar.TypeReg, tar.TypeDir, tar.TypeSymlink, tar.TypeLink})
	members := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) member {
		return member{kinds.Draw(t, "kind"), paths.Draw(t, "name"), paths.Draw(t, "text")}
	}), 1, 12)
	rapid.Check(t, func(t *rapid.T) {
		members := members.Draw(t, "members")
		for command, archive := range map[string][]byte{
			"tar xpf archive -C in":                     tarOf(members...),
			"tar xf archive -C in --xform 's,^b,../b,'": tarOf(members...),
			"unzip -o archive -d in":                    zipOf(members...),
		} {
			output := run(archive, `mkdir in out; echo secret >out/secret; ln -s ../out in/planted
				state() { ls; ls -lAR --full-time out; stat -c '%a %y' . out; cat out/secret; }
				before=$(state); log=$(`+command+` 2>&1); (($? < 100)) && [[ $(state) == "$before" ]] && echo intact || echo "$log"`)
			if output != "intact\n" {
				t.Fatalf("%s: %s", command, output)
			}
		}
	})
}

func TestInflatingStopsAtTheQuotaAndKeepsWhatWasThere(t *testing.T) {
	run := newRunner(t)
	huge := member{tar.TypeReg, "big", strings.Repeat("\x00", 20*quota)}
	for command, archive := range map[string][]byte{
		"tar xf archive":   gzipOf(tarOf(huge)),
		"unzip -o archive": zipOf(huge),
		"mv archive big.gz; gunzip -f big.gz || { mv big.gz archive; false; }": gzipOf([]byte(huge.Text)),
	} {
		output := run(archive, "echo old >big; "+command+" || echo failed; ls -A; cat big")
		if !strings.Contains(output, "No space left on device") || !strings.HasSuffix(output, "failed\narchive\nbig\nold\n") {
			t.Errorf("%s:\n%s", command, output)
		}
	}
}

func TestDamagedArchivesGiveErrors(t *testing.T) {
	run := newRunner(t)
	members := []member{{tar.TypeReg, "a", strings.Repeat("some text ", 99)}, {tar.TypeSymlink, "b", "a"}}
	rapid.Check(t, func(t *rapid.T) {
		archive := rapid.SampledFrom([][]byte{tarOf(members...), gzipOf(tarOf(members...)), zipOf(members...)}).Draw(t, "archive")
		archive[rapid.IntRange(0, len(archive)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		if output := run(archive, "tar xvvf archive; gzip -lvN archive; unzip -v archive; unzip -o archive"); strings.Contains(output, "internal error") {
			t.Fatal(output)
		}
	})
}
