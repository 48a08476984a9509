package bulk

// maxZoneSize is more than any file in the database of zones takes.
const maxZoneSize = 4 << 10

// ZoneFile returns the TZif data of a zone such as Asia/Tokyo, or nil if there is no such zone.
// The host holds the database, which would add 400 KB to the memory of every instance.
func ZoneFile(name string) []byte {
	data := make([]byte, maxZoneSize)
	if n := call(opZone, 0, []byte(name), data, nil); n > 0 {
		return data[:n]
	}
	return nil
}
