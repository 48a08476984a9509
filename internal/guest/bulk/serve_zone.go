//go:build !wasip1

package bulk

import (
	"archive/zip"
	_ "embed" // for zoneArchive
	"io"
	"strings"
	"sync"
)

// zoneArchive is the IANA database, which is in the public domain. It is a copy of Go's
// lib/time/zoneinfo.zip, so that a name from a script never reaches the host's files.
//
//go:embed zoneinfo.zip
var zoneArchive string

var zoneFiles = sync.OnceValue(func() map[string]*zip.File {
	archive, err := zip.NewReader(strings.NewReader(zoneArchive), int64(len(zoneArchive)))
	if err != nil {
		panic("bulk: zoneinfo.zip is damaged: " + err.Error())
	}
	files := make(map[string]*zip.File, len(archive.File))
	for _, file := range archive.File {
		files[file.Name] = file
	}
	return files
})

// zone copies the named zone's file into data and returns its size, or 0 if there is none.
func zone(name, data []byte) int64 {
	file := zoneFiles()[string(name)]
	if file == nil {
		return 0
	}
	contents, err := file.OpenRaw() // the archive is not compressed
	if err != nil || file.CompressedSize64 > uint64(len(data)) {
		return Invalid
	}
	n, _ := io.ReadFull(contents, data[:file.CompressedSize64])
	return int64(n)
}
