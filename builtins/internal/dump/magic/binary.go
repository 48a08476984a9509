package magic

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
)

var (
	le = binary.LittleEndian
	be = binary.BigEndian
)

const octetStream = "application/octet-stream"

// prefixes are the kinds of which nothing is said but their names.
var prefixes = [...]struct {
	prefix string
	guess
}{
	{"-----BEGIN CERTIFICATE-----", guess{"PEM certificate", "text/plain"}},
	{"-----BEGIN CERTIFICATE REQ", guess{"PEM certificate request", "text/plain"}},
	{"-----BEGIN RSA PRIVATE", guess{"PEM RSA private key", "text/plain"}},
	{"-----BEGIN OPENSSH PRIVATE KEY-----", guess{"OpenSSH private key", "text/plain"}},
	{"ssh-rsa ", guess{"OpenSSH RSA public key", "text/plain"}},
	{"ssh-ed25519 ", guess{"OpenSSH ED25519 public key", "text/plain"}},
	{"PK\x05\x06", guess{"Zip archive data (empty)", "application/zip"}},
	{"!<arch>\n", guess{"current ar archive", "application/x-archive"}},
	{"\x28\xb5\x2f\xfd", guess{"Zstandard compressed data (v0.8+), Dictionary ID: None", "application/zstd"}},
	{"PAR1", guess{"Apache Parquet", octetStream}},
}

// pick returns the name for a number, or "" if it has none.
func pick[N uint8 | uint16 | uint32](n N, names ...string) string {
	if uint64(n) < uint64(len(names)) {
		return names[n]
	}
	return ""
}

// binary guesses by a signature at a fixed place. Such a kind says nothing of its encoding.
func (s *sample) binary() guess {
	h := s.field(0, 128)
	switch {
	case s.has(0, "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"):
		colours := pick(h[25], " grayscale", "", "/color RGB", " colormap", " gray+alpha", "", "/color RGBA")
		return guess{fmt.Sprintf("PNG image data, %d x %d, %d-bit%s, %s", be.Uint32(h[16:]), be.Uint32(h[20:]), h[24], colours,
			pick(h[28], "non-interlaced", "interlaced")), "image/png"}
	case s.has(0, "GIF87a"), s.has(0, "GIF89a"):
		return guess{fmt.Sprintf("GIF image data, version %s, %d x %d", h[3:6], le.Uint16(h[6:]), le.Uint16(h[8:])), "image/gif"}
	case s.has(0, "\xff\xd8\xff"):
		return guess{s.jpeg(h), "image/jpeg"}
	case s.has(0, "RIFF") && s.has(8, "WEBP"):
		return guess{s.webP(h), "image/webp"}
	case s.has(0, "%PDF-"):
		return guess{s.pdf(h), "application/pdf"}
	case s.has(0, "\x7fELF"):
		return s.elf(h)
	case s.has(0, "\x00asm"):
		return guess{fmt.Sprintf("WebAssembly (wasm) binary module version %#x%s", le.Uint32(h[4:]), pick(h[4], "", " (MVP)")), "application/wasm"}
	case s.has(0, "\x1f\x8b"):
		return guess{s.gzip(h), "application/gzip"}
	case s.has(0, "BZh") && h[3]-'1' < 9:
		return guess{fmt.Sprintf("bzip2 compressed data, block size = %c00k", h[3]), "application/x-bzip2"}
	case s.has(0, "\xfd7zXZ\x00"):
		return guess{"XZ compressed data, checksum " + cmp.Or(pick(h[7], "NONE", "CRC32", "", "", "CRC64"), "SHA-256"), "application/x-xz"}
	case s.has(0, "PK\x03\x04"):
		return s.zip(h)
	case s.has(0, "SQLite format 3\x00"):
		return guess{sqlite(h), "application/vnd.sqlite3"}
	case s.has(0, "<svg"), s.has(0, "<!DOCTYPE svg"), s.has(0, "<?xml version=") && bytes.Contains(s.at(0, 4096), []byte("<svg")):
		return guess{"SVG Scalable Vector Graphics image", "image/svg+xml"}
	case s.has(0, "#!"):
		if line, _, _ := bytes.Cut(h, []byte{'\n'}); bytes.Contains(line, []byte("/bin/perl")) || bytes.Contains(line, []byte("/bin/env perl")) {
			return guess{"Perl script text executable", "text/x-perl"}
		}
	}
	if section := s.secondSection(); section != "" {
		return guess{"Generic INItialization configuration [" + section + "]", "application/x-wine-extension-ini"}
	}
	for _, p := range &prefixes {
		if s.has(0, p.prefix) {
			return p.guess
		}
	}
	return guess{}
}

// secondSection returns the name by which an INI file is known, if its lines end as on Windows.
func (s *sample) secondSection() string {
	if !s.has(0, "[") && !s.has(0, ";") && !s.has(0, "\r\n") {
		return ""
	}
	parts := bytes.SplitN(s.data[:min(len(s.data), patternReach)], []byte("["), 3)
	if len(parts) < 3 {
		return ""
	}
	name, _, closed := bytes.Cut(parts[2], []byte("]\r"))
	for _, c := range name {
		closed = closed && (ascii.IsLetter(c) || ascii.IsDigit(c) || strings.IndexByte("_() ", c) >= 0)
	}
	if !closed {
		return ""
	}
	return string(name)
}

func (s *sample) jpeg(h []byte) string {
	description := "JPEG image data"
	if s.has(6, "JFIF") {
		description += fmt.Sprintf(", JFIF standard %d.%02d, %s, density %dx%d, segment length %d", h[11], h[12],
			pick(h[13], "aspect ratio", "resolution (DPI)", "resolution (DPCM)"), be.Uint16(h[14:]), be.Uint16(h[16:]), be.Uint16(h[4:]))
	}
	const mostSegments, comment, firstFrame = 50, 0xfe, 0xc0
	at := uint64(2)
	for range mostSegments {
		segment := s.field(at, 10)
		length := be.Uint16(segment[2:])
		switch frame := pick(segment[1]-firstFrame, "baseline", "extended sequential", "progressive"); {
		case segment[0] != 0xff:
			return description
		case frame != "":
			return description + fmt.Sprintf(", %s, precision %d, %dx%d, components %d", frame, segment[4], be.Uint16(segment[7:]), be.Uint16(segment[5:]), segment[9])
		case segment[1] == comment:
			description += `, comment: "` + cString(s.at(at+4, min(max(int(length)-2, 0), 127))) + `"`
		case string(segment[4:8]) == "Exif":
			description += ", Exif standard"
		}
		at += 2 + uint64(length)
	}
	return description
}

func (s *sample) webP(h []byte) string {
	description := "RIFF (little-endian) data, Web/P image"
	if s.has(12, "VP8 ") {
		description += fmt.Sprintf(", VP8 encoding, %dx%d, Scaling: [none]x[none], YUV color, decoders should clamp", le.Uint16(h[26:])&0x3fff, le.Uint16(h[28:])&0x3fff)
	}
	return description
}

func (s *sample) pdf(h []byte) string {
	description := fmt.Sprintf("PDF document, version %c.%c", h[5], h[7])
	var pages int
	if _, rest, found := bytes.Cut(s.data, []byte("/Count")); found {
		if _, err := fmt.Sscan(string(rest[:min(len(rest), 16)]), &pages); err == nil {
			description += fmt.Sprintf(", %d pages", pages)
		}
	}
	if bytes.Contains(s.at(8, 512), []byte("/Filter/FlateDecode/")) {
		description += " (zip deflate encoded)"
	}
	return description
}

func (s *sample) gzip(h []byte) string {
	const hasExtra, hasName = 4, 8
	parts := []string{"gzip compressed data"}
	if h[3]&hasExtra != 0 {
		parts = append(parts, "extra field")
	} else if h[3]&hasName != 0 {
		parts = append(parts, `was "`+cString(h[10:])+`"`)
	}
	if mtime := le.Uint32(h[4:]); mtime != 0 {
		parts = append(parts, "last modified: "+time.Unix(int64(mtime), 0).UTC().Format(time.ANSIC))
	}
	if effort := pick(h[8], "", "", "max compression", "", "max speed"); effort != "" {
		parts = append(parts, effort)
	}
	if system := pick(h[9], "FAT filesystem (MS-DOS, OS/2, NT)", "Amiga", "VMS", "Unix", "", "", "", "MacOS", "", "", "", "NTFS filesystem (NT)"); system != "" {
		parts = append(parts, "from "+system)
	}
	if s.size >= 4 {
		parts = append(parts, fmt.Sprint("original size modulo 2^32 ", le.Uint32(s.field(uint64(s.size-4), 4))))
	}
	return strings.Join(parts, ", ")
}

func (s *sample) zip(h []byte) guess {
	if le.Uint16(s.field(30+uint64(le.Uint16(h[26:])), 2)) == 0xcafe {
		return guess{"Java archive data (JAR)", "application/java-archive"}
	}
	method := cmp.Or(pick(le.Uint16(h[8:]), "store", "", "", "", "", "", "", "", "deflate", "deflate64", "", "", "bzip2", "", "lzma"), "unknown")
	return guess{fmt.Sprintf("Zip archive data, at least v%d.%d to extract, compression method=%s", h[4]/10, h[4]%10, method), "application/zip"}
}

func sqlite(h []byte) string {
	description := "SQLite 3.x database"
	add := func(format string, n, usual uint32) {
		if n != usual {
			description += fmt.Sprintf(", "+format, n)
		}
	}
	const never = 1<<32 - 1
	add("application id %d", be.Uint32(h[68:]), 0)
	add("user version %d", be.Uint32(h[60:]), 0)
	add("last written using SQLite version %d", be.Uint32(h[96:]), never)
	add("page size %d", uint32(be.Uint16(h[16:])), 4096)
	add("writer version %d", uint32(h[18]), 1)
	add("read version %d", uint32(h[19]), 1)
	add("unused bytes %d", uint32(h[20]), 0)
	add("file counter %d", be.Uint32(h[24:]), never)
	add("database pages %d", be.Uint32(h[28:]), never)
	add("1st free page %d", be.Uint32(h[32:]), 0)
	add("free pages %d", be.Uint32(h[36:]), 0)
	add("cookie %#x", be.Uint32(h[40:]), never)
	add("schema %d", be.Uint32(h[44:]), never)
	add("largest root page %d", be.Uint32(h[52:]), 0)
	description += ", " + pick(be.Uint32(h[56:]), "unknown 0 encoding", "UTF-8", "UTF-16 little endian", "UTF-16 big endian")
	add("version-valid-for %d", be.Uint32(h[92:]), never)
	return description
}
