package tool

import (
	"io"
	"os"
	"path"
	"slices"
	"strconv"

	"github.com/nacre-sh/nacre/vfs"
)

// A Set over a restored or forked Shell goes on numbering where the last one stopped. Otherwise a
// reference that the model still has would name some other job or output.

// jobCountFile holds, in decimal, how many jobs have been started.
const jobCountFile = storeDir + "/jobs"

// maxNumber keeps whatever a script has left in the files from overflowing a count.
const maxNumber = 1 << 30

func parseNumber(text string) (int, bool) {
	n, err := strconv.Atoi(text)
	return n, err == nil && n >= 0 && n < maxNumber && strconv.Itoa(n) == text
}

func loadJobCount(files vfs.Files) int {
	f, err := files.Open(jobCountFile)
	if err != nil {
		return 0
	}
	defer f.Close()
	text, _ := io.ReadAll(io.LimitReader(f, 16)) // what cannot be read is no number
	if n, ok := parseNumber(string(text)); ok {
		return n
	}
	return 0
}

// saveJobCount does what it can: a job matters more than its number.
func saveJobCount(files vfs.Files, n int) {
	_ = files.MkdirAll(storeDir, 0o755)
	if f, err := files.OpenFile(jobCountFile, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o644); err == nil {
		_, _ = f.WriteString(strconv.Itoa(n))
		_ = f.Close()
	}
}

// openArtifacts returns a store that has the artifacts which are among the files.
func openArtifacts(files vfs.Files) *artifactStore {
	a := &artifactStore{files: files}
	dir, err := files.Open(artifactDir)
	if err != nil {
		return a
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0) // those that cannot be listed are replaced in time
	var ids []int
	for _, name := range names {
		if id, ok := parseNumber(name); ok {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return a
	}
	newest := slices.Max(ids)
	a.oldest = max(slices.Min(ids), newest+1-maxArtifacts)
	a.sizes = make([]int, newest+1-a.oldest)
	for i := range a.sizes {
		if info, err := files.Stat(path.Join(artifactDir, strconv.Itoa(a.oldest+i))); err == nil {
			a.sizes[i] = int(min(info.Size(), maxArtifact))
			a.stored += a.sizes[i]
		}
	}
	return a
}
