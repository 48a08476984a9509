package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"time"
)

// file is a member of an archive. Its name has slashes.
type file struct {
	name       string
	data       []byte
	executable bool
}

// fileTime is every member's time, so that two builds give the same bytes.
var fileTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// writeTar writes files, in the directory top, as a .tar.gz.
func writeTar(w io.Writer, top string, files []file) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := tar.Header{Name: top + "/" + f.name, Size: int64(len(f.data)), Mode: int64(f.mode()), ModTime: fileTime}
		if err := archive.WriteHeader(&header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

// writeZip writes files, in the directory top, as a .zip.
func writeZip(w io.Writer, top string, files []file) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := zip.FileHeader{Name: top + "/" + f.name, Method: zip.Deflate, Modified: fileTime}
		header.SetMode(f.mode())
		member, err := archive.CreateHeader(&header)
		if err != nil {
			return err
		}
		if _, err := member.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
