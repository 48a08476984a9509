package api

import (
	"archive/tar"
	"compress/gzip"
	"net/url"
	"os"
	"strings"
	"testing"
)

type member struct{ name, text string }

func pack(members ...member) string {
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	for _, m := range members {
		_ = w.WriteHeader(&tar.Header{Name: m.name, Size: int64(len(m.text)), Mode: 0o644}) // Write fails too
		must(w.Write([]byte(m.text)))
	}
	w.Close()
	return archive.String()
}

func TestFiles(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "policy: {limits: {file_bytes: 1MiB}}").acme.newShell()
	for _, name := range []string{"plain", "new/dir/.x", "a b?#%+", "\xff\n", "...", "<html>"} {
		for _, text := range []string{"\x00\xff<script>", ""} {
			sh.ask("PUT /files/workspace/"+url.PathEscape(name), text).is(204)
			equal(t, sh.ask("GET /files//workspace/"+url.PathEscape(name), "").is(200).Body, text)
		}
	}
	sh.prints(`ls -A new/dir; test -f $'\377\n' -a -f 'a b?#%+' && echo x >locked && chmod 0 locked`, ".x\n")
	sh.ask("GET /files/workspace/nope", "").fails(fileNotFound, `"/workspace/nope"`)
	sh.ask("GET /files/workspace/new", "").fails(conflict, "tar")
	sh.ask("GET /files/dev/zero", "").fails(conflict, "")
	sh.ask("GET /files/workspace/locked", "").fails(permissionDenied, "")
	sh.ask("GET /tar/workspace", "").fails(permissionDenied, "locked")
	sh.ask("PUT /files/name", "x").fails(permissionDenied, "/workspace")
	sh.ask("PUT /files/workspace/plain/x", "x").fails(conflict, "")
	sh.ask("PUT /files/workspace/dir/", "x").fails(invalidRequest, "slash")
	sh.ask("PUT /files/workspace/a%00b", "x").fails(invalidRequest, "NUL")
	sh.ask("PUT /files/workspace/plain", "x", "Content-Encoding", "gzip").fails(invalidRequest, "Content-Encoding")

	half := strings.Repeat("x", 600<<10)
	sh.ask("PUT /files/workspace/half", half).is(204)
	sh.ask("PUT /files/workspace/plain", half).fails(noSpace, "nothing was written")
	sh.prints("wc -c <plain", "0\n")
}

func TestTar(t *testing.T) {
	t.Parallel()
	s := newSite(t, "")
	from, to := s.acme.newShell(), s.acme.newShell()
	from.prints(`mkdir -p d/empty; printf '\377' >d/f; chmod 751 d/f; ln -s d/f link`, "")
	var zipped strings.Builder
	w := gzip.NewWriter(&zipped)
	must(w.Write([]byte(from.ask("GET /tar/workspace", "").is(200).Body)))
	check(t, w.Close())
	to.ask("PUT /tar/workspace/copy", zipped.String()).is(204)
	const list = `find copy -mindepth 1 | sort; stat -c %a copy/d/f; cat copy/link`
	const want = "copy/d\ncopy/d/empty\ncopy/d/f\ncopy/link\n751\n\xff"
	to.prints(list, want)

	good := member{"d/f", "changed"}
	to.ask("PUT /tar/workspace/copy", pack(good, member{name: "../out"})).fails(invalidRequest, "outside")
	to.ask("PUT /tar/workspace/copy", pack(good)[:515]).fails(invalidRequest, "whole tar")
	to.ask("PUT /tar/workspace/copy", "").fails(invalidRequest, "empty")
	to.ask("PUT /tar/usr", pack(good)).fails(permissionDenied, "")
	to.ask("GET /tar/workspace/copy/d/f", "").fails(conflict, "")
	to.prints(list, want)
}

func TestPatch(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	check(t, os.WriteFile(dir+"/file", []byte("old\n"), 0o644))
	sh := newSite(t, mounting(dir, "")).acme.newShell()
	equal(t, sh.ask("GET /patch", "").is(200).Body, "")
	sh.prints("echo new >file; echo >/tmp/scratch", "")
	if patch := sh.ask("GET /patch", "").is(200).Body; !strings.HasSuffix(patch, "--- a/file\n+++ b/file\n@@ -1 +1 @@\n-old\n+new\n") || strings.Contains(patch, "scratch") {
		t.Errorf("the patch is %s", patch)
	}
	equal(t, string(must(os.ReadFile(dir+"/file"))), "old\n")
}

func TestAPatchIsWithinTheMemoryBudget(t *testing.T) {
	t.Parallel()
	sh := newSite(t, "").acme.newShell()
	sh.ask("PUT /files/workspace/lines", strings.Repeat("\n", maxCompared)).is(204)
	sh.ask("GET /patch", "").fails(overloaded, "memory")
	sh.prints("chmod 0 lines", "")
	sh.ask("GET /patch", "").fails(overloaded, "memory")
	sh.prints("chmod 600 lines; echo >>lines", "")
	equal(t, strings.Contains(sh.ask("GET /patch", "").is(200).Body, "GIT binary patch"), true)
}
