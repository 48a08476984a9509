// Package dump holds the commands that show, encode and hash raw bytes.
package dump

import (
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		{Name: "base32", New: func() command.Command { return &baseN{code: newBase32()} }},
		{Name: "base64", New: func() command.Command { return &baseN{code: newBase64()} }},
		command.Define[cksum]("cksum"),
		command.Define[file]("file"),
		{Name: "hd", New: func() command.Command { return &hexdump{canonical: true} }},
		command.Define[hexdump]("hexdump"),
		hashsumFor(bulk.MD5),
		command.Define[od]("od"),
		hashsumFor(bulk.SHA1),
		hashsumFor(bulk.SHA224),
		hashsumFor(bulk.SHA256),
		hashsumFor(bulk.SHA384),
		hashsumFor(bulk.SHA512),
		command.Define[shasum]("shasum"),
		command.Define[stringFinder]("strings"),
		command.Define[xxd]("xxd"),
	}
}
