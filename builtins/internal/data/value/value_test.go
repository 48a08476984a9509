package value_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

// readAll returns the text of each value in data, which arrives size bytes at a time, and of any error.
func readAll(data []byte, size int, events bool) (texts []string) {
	order, first := value.NewOrder(), len("\ufeff")
	d := value.NewDecoder(order, func() (chunk []byte) {
		n := min(max(size, first), len(data))
		chunk, data, first = data[:n], data[n:], 0
		return chunk
	})
	for d.Events = events; ; {
		switch v, err := d.Next(); err {
		case nil:
			texts = append(texts, order.JSON(v))
		case io.EOF:
			return texts
		default:
			return append(texts, err.Error())
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		`{"b":[1,2.5e3,{"":null}],"a":"\u00e9\ud83e\udd80\n\"","b":true}`, "\ufeff[] {}\n-0 1e999 \"\xff\"",
		`[{"x":1,"y":2},{"x":1,"z":2},{"x" :1}]`, `{"a":[1,}`, `[123456789012345678901234567890]`, `"\u12`, "1,2", "{[{},",
	} {
		f.Add([]byte(seed), uint8(0), false)
		f.Add([]byte(seed), uint8(4), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, size uint8, events bool) {
		whole := readAll(data, len(data), events)
		if cut := readAll(data, int(size)+1, events); !slices.Equal(cut, whole) {
			t.Fatalf("in pieces %q, whole %q", cut, whole)
		}
		var want, got value.Value
		if events || json.Unmarshal(data, &want) != nil || !utf8.Valid(data) || bytes.Contains(bytes.ToLower(data), []byte(`\ud`)) || len(data) > 256 {
			return // jq has its own rules for broken characters and for depth
		}
		if err := json.Unmarshal([]byte(whole[0]), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%q came out as %q", data, whole)
		}
	})
}

func TestObjectsBuiltFromOneAnotherKeepTheirOwnOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		order := value.NewOrder()
		objects, want := []value.Object{{}}, [][]string{nil}
		for range rapid.IntRange(1, 60).Draw(t, "steps") {
			from := rapid.IntRange(max(len(objects)-4, 0), len(objects)-1).Draw(t, "from")
			key := rapid.SampledFrom([]string{"", "f", "e", "d", "c", "b", "a"}).Draw(t, "key")
			b, keys := order.Copy(objects[from]), slices.Clone(want[from])
			if i := slices.Index(keys, key); i >= 0 {
				b.Delete([]string{key})
				keys = slices.Delete(keys, i, i+1)
			} else {
				b.Set(key, nil)
				keys = append(keys, key)
			}
			objects, want = append(objects, b.Done()), append(want, keys)
		}
		for i, object := range objects {
			if got := order.Keys(object); !slices.Equal(got, want[i]) {
				t.Fatalf("object %d has the keys %q, want %q", i, got, want[i])
			}
		}
	})
}

func TestANewObjectDoesNotInheritADeadOnesOrder(t *testing.T) {
	order := value.NewOrder()
	for i := range 20000 {
		if i%1000 == 0 {
			runtime.GC()
		}
		keys := [][]string{{"c", "a", "b"}, {"a", "b", "c"}, {"b", "c", "a"}}[i%3]
		text := fmt.Sprintf(`{%q:1,%q:2,%q:3}`, keys[0], keys[1], keys[2])
		if v, err := order.Parse(text); err != nil || order.JSON(v) != text {
			t.Fatalf("%s came out as %s, %v", text, order.JSON(v), err)
		}
	}
}
