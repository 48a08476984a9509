// Package archive holds the commands that pack, unpack and compress files.
package archive

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		{Name: "gunzip", New: func() command.Command { return &gzip{decompress: true} }},
		command.Define[gzip]("gzip"),
		command.Define[tar]("tar"),
		command.Define[unzip]("unzip"),
		{Name: "zcat", New: func() command.Command { return &gzip{decompress: true, toStdout: true} }},
		command.Define[zgrep]("zgrep"),
		command.Define[zip]("zip"),
	}
}
