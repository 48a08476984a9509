package magic

import (
	"encoding/binary"
	"fmt"
	"strings"
)

// Numbers from the ELF specification.
const (
	elfShared                                       = 3
	segmentDynamic, segmentInterpreter, segmentNote = 2, 3, 4
	sectionSymbols, sectionNote                     = 2, 7
	tagNeeded, tagFlags, flagPIE                    = 1, 0x6ffffffb, 0x08000000
	noteABI, noteBuildID, noteGoBuildID             = 1, 3, 4
	mostEntries, largestTable                       = 2048, 16 << 10
)

// elfFile gathers what the tables of a program say.
type elfFile struct {
	*sample
	order    binary.ByteOrder
	wordSize int

	interpreter, notes                     string
	dynamic, needs, pie, symbols, debugged bool
}

func (e *elfFile) word(b []byte, index int) uint64 {
	if e.wordSize == 4 {
		return uint64(e.order.Uint32(b[4*index:]))
	}
	return e.order.Uint64(b[8*index:])
}

func machineName(machine uint16) string {
	switch machine {
	case 3:
		return "Intel 80386"
	case 40:
		return "ARM"
	case 62:
		return "x86-64"
	case 183:
		return "ARM aarch64"
	case 243:
		return "UCB RISC-V"
	}
	return fmt.Sprintf("machine %#x", machine)
}

func (s *sample) elf(h []byte) guess {
	e, endian := &elfFile{sample: s, order: le, wordSize: 8}, "LSB"
	if h[4] == 1 {
		e.wordSize = 4
	}
	if h[5] == 2 {
		e.order, endian = be, "MSB"
	}
	counts := h[30+3*e.wordSize:]
	half := func(index int) uint64 { return uint64(e.order.Uint16(counts[2*index:])) }
	segments, sections := half(1), half(3)
	for i := range min(segments, mostEntries) {
		e.readSegment(s.field(e.word(h[24:], 1)+i*half(0), 64))
	}
	section := func(i uint64) []byte { return s.field(e.word(h[24:], 2)+i*half(2), 64) }
	for i := range min(sections, mostEntries) {
		e.readSection(section(i), e.word(section(half(4))[8:], 2))
	}
	kind := e.order.Uint16(h[16:])
	name, mime := pick(kind, "no file type", "relocatable", "executable", "shared object", "core file"), pick(kind, "", "object", "executable", "sharedlib", "coredump")
	if kind == elfShared && e.pie {
		name, mime = "pie executable", "pie-executable"
	}
	description := fmt.Sprintf("ELF %d-bit %s %s, %s, version %d (%s)", 8*e.wordSize, endian, name, machineName(e.order.Uint16(h[18:])),
		e.order.Uint32(h[20:]), pick(h[7], "SYSV", "HP-UX", "NetBSD", "GNU/Linux", "GNU/Hurd", "86Open", "Solaris", "Monterey", "IRIX", "FreeBSD"))
	return guess{description + e.linking(segments > 0) + e.notes + e.stripping(sections > 0), "application/x-" + mime}
}

func (e *elfFile) linking(hasSegments bool) string {
	switch {
	case !hasSegments:
		return ""
	case !e.dynamic:
		return ", statically linked"
	case e.pie && !e.needs:
		return ", static-pie linked"
	}
	return ", dynamically linked" + e.interpreter
}

func (e *elfFile) stripping(hasSections bool) (text string) {
	if e.debugged {
		text = ", with debug_info"
	}
	switch {
	case !hasSections:
		return ", no section header"
	case e.symbols || e.debugged:
		return text + ", not stripped"
	}
	return ", stripped"
}

func (e *elfFile) readSegment(entry []byte) {
	contents := func() []byte { return e.at(e.word(entry, 1), int(min(e.word(entry, 4), largestTable))) }
	switch e.order.Uint32(entry) {
	case segmentInterpreter:
		e.interpreter = ", interpreter " + cString(contents())
	case segmentNote:
		e.readNotes(contents())
	case segmentDynamic:
		e.dynamic = true
		for tags := contents(); len(tags) >= 2*e.wordSize; tags = tags[2*e.wordSize:] {
			e.needs = e.needs || e.word(tags, 0) == tagNeeded
			e.pie = e.pie || e.word(tags, 0) == tagFlags && e.word(tags, 1)&flagPIE != 0
		}
	}
}

func (e *elfFile) readSection(entry []byte, names uint64) {
	e.debugged = e.debugged || cString(e.at(names+uint64(e.order.Uint32(entry)), 16)) == ".debug_info"
	switch e.order.Uint32(entry[4:]) {
	case sectionSymbols:
		e.symbols = true
	case sectionNote:
		e.readNotes(e.at(e.word(entry[8:], 2), int(min(e.word(entry[8:], 3), largestTable))))
	}
}

func (e *elfFile) readNotes(b []byte) {
	const header = 12
	for len(b) >= header && len(e.notes) < largestTable {
		nameSize, size, kind := uint64(e.order.Uint32(b)), uint64(e.order.Uint32(b[4:])), e.order.Uint32(b[8:])
		start := header + (nameSize+3)&^3
		if start+size > uint64(len(b)) {
			return
		}
		var note string
		switch name, value := cString(b[header:start]), b[start:start+size]; {
		case name == "GNU" && kind == noteABI && size == 16:
			note = fmt.Sprintf(", for GNU/Linux %d.%d.%d", e.order.Uint32(value[4:]), e.order.Uint32(value[8:]), e.order.Uint32(value[12:]))
		case name == "GNU" && kind == noteBuildID && size >= 8 && size <= 20:
			note = fmt.Sprintf(", BuildID[%s]=%x", pick(uint8(size/4), "", "", "xxHash", "", "md5/uuid", "sha1"), value)
		case name == "Go" && kind == noteGoBuildID:
			note = ", Go BuildID=" + cString(value)
		}
		if !strings.Contains(e.notes, note) { // A segment and a section can hold the same one.
			e.notes += note
		}
		b = b[min(start+(size+3)&^3, uint64(len(b))):]
	}
}
