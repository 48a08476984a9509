// Package size words amounts of memory for messages.
package size

import "strconv"

// Format returns bytes in the largest binary unit that divides it: "512 MiB", "1000 bytes".
func Format(bytes int64) string {
	unit := "bytes"
	for _, larger := range [...]string{"KiB", "MiB", "GiB", "TiB"} {
		if bytes == 0 || bytes%1024 != 0 {
			break
		}
		bytes, unit = bytes/1024, larger
	}
	return strconv.FormatInt(bytes, 10) + " " + unit
}
