package rg

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
)

// addData adds an object that holds b: as text if it is UTF-8, and otherwise in base 64.
func (w *printer) addData(b []byte) {
	if !utf8.Valid(b) {
		w.add(`{"bytes":"`)
		w.buf = base64.StdEncoding.AppendEncode(w.buf, b)
		w.add(`"}`)
		return
	}
	const hex = "0123456789abcdef"
	w.add(`{"text":"`)
	for _, c := range b {
		if c >= ' ' && c != '"' && c != '\\' {
			w.buf = append(w.buf, c)
		} else if i := strings.IndexByte("\"\\\b\f\n\r\t", c); i >= 0 {
			w.buf = append(w.buf, '\\', `"\bfnrt`[i])
		} else {
			w.buf = append(w.buf, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	w.add(`"}`)
}

// openMessage starts a message about the file.
func (w *printer) openMessage(kind string) {
	w.add(`{"type":"`)
	w.add(kind)
	w.add(`","data":{"path":`)
	w.addData([]byte(w.file.name))
}

func (w *printer) addMember(name string, n int64, present bool) {
	w.add(`,"`)
	w.add(name)
	if w.add(`":`); present {
		w.addInt(n)
	} else {
		w.add("null")
	}
}

func (w *printer) jsonLine(l *lines.Line, matches []span) {
	if !w.file.begun {
		w.file.begun = true
		w.openMessage("begin")
		w.add("}}\n")
	}
	if l.Selected {
		w.openMessage("match")
	} else {
		w.openMessage("context")
	}
	text := whole(l)
	w.add(`,"lines":`)
	w.addData(text)
	w.addMember("line_number", l.Number, w.showNumbers)
	w.addMember("absolute_offset", l.Offset, true)
	w.add(`,"submatches":[`)
	for i, m := range matches {
		if i > 0 {
			w.add(",")
		}
		w.add(`{"match":`)
		w.addData(text[m.start:m.end])
		w.addMember("start", int64(m.start), true)
		w.addMember("end", int64(m.end), true)
		w.add("}")
	}
	w.add("]}}\n")
	w.file.bytesPrinted += w.send()
}

func (w *printer) jsonEnd() {
	f := w.file
	if !f.begun {
		return
	}
	w.openMessage("end")
	w.addMember("binary_offset", f.binaryAt, f.binaryAt != notBinary)
	w.buf = fmt.Appendf(w.buf, `,"stats":{"elapsed":{"secs":%d,"nanos":%d,"human":"%.6fs"},"searches":%d,`+
		`"searches_with_match":%d,"bytes_searched":%d,"bytes_printed":%d,"matched_lines":%d,"matches":%d}}}`+"\n",
		f.elapsed/time.Second, f.elapsed%time.Second, f.elapsed.Seconds(), f.files,
		f.matchedFiles, f.bytesSearched, f.bytesPrinted, f.matchedLines, f.matches)
	w.send()
}

// jsonSummary prints the last message, the only one whose members ripgrep sorts.
func (w *printer) jsonSummary(t *totals, elapsed time.Duration) {
	duration := func(d time.Duration) string {
		return fmt.Sprintf(`{"human":"%.6fs","nanos":%d,"secs":%d}`, d.Seconds(), d%time.Second, d/time.Second)
	}
	w.out.Printf(`{"data":{"elapsed_total":%s,"stats":{"bytes_printed":%d,"bytes_searched":%d,"elapsed":%s,`+
		`"matched_lines":%d,"matches":%d,"searches":%d,"searches_with_match":%d}},"type":"summary"}`+"\n",
		duration(elapsed), t.bytesPrinted, t.bytesSearched, duration(t.elapsed), t.matchedLines, t.matches, t.files, t.matchedFiles)
}
