package shell

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// drawShell returns a shell in any state. It has no kernel.
func drawShell(t *rapid.T) *shell {
	text, count := rapid.Map(rapid.SliceOfN(rapid.Byte(), 0, 6), func(b []byte) string { return string(b) }), rapid.IntRange(0, 300)
	texts := rapid.SliceOfN(text, 0, 3)
	sh := &shell{vars: drawVariables(t, text)}
	sh.lasting = lasting{
		options: option.Set{rapid.Uint64().Draw(t, "set"), rapid.Uint64().Draw(t, "shopt")},
		dir:     text.Draw(t, "dir"), dirStack: texts.Draw(t, "dirs"), foreign: texts.Draw(t, "foreign"),
		umask: abi.Mode(count.Draw(t, "umask")), aliases: rapid.MapOfN(text, text, 0, 3).Draw(t, "aliases"),
		lastJob: abi.PID(count.Draw(t, "$!")), shellPID: abi.PID(count.Draw(t, "$$")), parentPID: abi.PID(count.Draw(t, "PPID")),
		epoch: rapid.Int64().Draw(t, "epoch"), random: rapid.Uint32().Draw(t, "random"), optionOffset: count.Draw(t, "offset"),
	}
	sh.session = session{
		name: text.Draw(t, "$0"), params: texts.Draw(t, "$@"), lastArg: text.Draw(t, "$_"), invocation: rapid.Byte().Draw(t, "$-"),
		status: count.Draw(t, "$?"), lastStatus: count.Draw(t, "last"), pipeStatus: rapid.SliceOfN(count, 0, 3).Draw(t, "statuses"),
		tested: count.Draw(t, "tested"), subshells: count.Draw(t, "subshells"), nesting: count.Draw(t, "nesting"),
	}
	for i, name := range texts.Draw(t, "names") {
		n, on := count.Draw(t, "number"), rapid.Bool().Draw(t, "on")
		sh.setFunction(name, &function{text: text.Draw(t, "body"), line: n, source: name, exported: on, readOnly: !on})
		sh.frames = append(sh.frames, frame{function: name, source: text.Draw(t, "source"), callLine: n})
		sh.jobs = append(sh.jobs, &job{number: i, text: name, children: []child{{abi.PID(n), abi.Status{Code: n, Signal: abi.Signal(i)}, on}}})
		sh.traps = trapTable{with(sh.traps.actions, trapID(n)%returnTrap, name), on}
	}
	return sh
}

func drawVariables(t *rapid.T, text *rapid.Generator[string]) *vars.Store {
	store := vars.NewStore()
	for range rapid.IntRange(0, 12).Draw(t, "steps") {
		if rapid.IntRange(0, 4).Draw(t, "push") == 0 {
			store.Push(rapid.Bool().Draw(t, "temporary"))
		}
		v := store.EditInnermost(rapid.SampledFrom([]string{"a", "b", "PATH"}).Draw(t, "name"))
		v.CopyFrom(&vars.Var{Attrs: vars.Attrs(rapid.IntRange(0, 127).Draw(t, "attrs")) << 2, Set: rapid.Bool().Draw(t, "set")})
		switch rapid.IntRange(0, 2).Draw(t, "kind") {
		case 0:
			v.Value = text.Draw(t, "value")
		case 1:
			v.MakeArray(vars.Indexed)
			for index, value := range rapid.MapOfN(rapid.Int64Range(0, 6), text, 0, 5).Draw(t, "elements") {
				v.Array.Put(index, value)
			}
		default:
			v.MakeArray(vars.Associative)
			for _, key := range rapid.SliceOfN(text, 0, 60).Draw(t, "keys") {
				v.Table.Put(key, key+"'s value")
			}
		}
	}
	return store
}

// describeState lists what a script could find out about sh, without the help of the encoding. It
// closes the open scopes as it goes.
func describeState(sh *shell, scopes int) string {
	lasting := sh.lasting
	lasting.functions, lasting.jobs = nil, nil
	text := fmt.Sprintf("%+v\n%+v\n", lasting, sh.session)
	for _, name := range sortedKeys(sh.functions) {
		text += fmt.Sprintf("%q %+v\n", name, *sh.functions[name])
	}
	for _, j := range sh.jobs {
		text += fmt.Sprintf("%+v\n", *j)
	}
	for ; ; scopes-- {
		for _, name := range sh.vars.Names() {
			v := sh.vars.Get(name)
			text += fmt.Sprintln(words.Declaration(name, v), sh.vars.IsLocal(v), sh.vars.IsTemporary(v))
		}
		if scopes == 0 {
			return text
		}
		sh.vars.Pop()
	}
}

func encodeState(sh *shell) []byte {
	var e wire.Encoder
	sh.encode(&e)
	return e.Buf
}

func decodeState(state []byte) (*shell, error) {
	d := wire.NewDecoder(state)
	sh := new(instance).decodeShell(d)
	return sh, d.Finish()
}

func TestStateSurvivesItsEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sh := drawShell(t)
		state := encodeState(sh)
		decoded, err := decodeState(state)
		if err != nil {
			t.Fatal(err)
		}
		if again := encodeState(decoded); !bytes.Equal(again, state) {
			t.Fatalf("encoded as %q, and then as %q", state, again)
		}
		scopes := int(state[1]) // it follows the version
		if want, got := describeState(sh, scopes), describeState(decoded, scopes); got != want {
			t.Fatalf("want %s\ngot %s", want, got)
		}
	})
}

func TestDamagedStateIsAnError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		state := encodeState(drawShell(t))
		for name, damaged := range map[string][]byte{
			"cut short":       state[:rapid.IntRange(0, len(state)-1).Draw(t, "length")],
			"too long":        append(slices.Clone(state), 0),
			"of a later kind": append([]byte{stateVersion + 1}, state[1:]...),
		} {
			if _, err := decodeState(damaged); err == nil {
				t.Errorf("state that is %s was accepted", name)
			}
		}
	})
}

// FuzzDecodeState checks that whatever decodes is a state that can be listed and saved again.
func FuzzDecodeState(f *testing.F) {
	for seed := range 8 {
		f.Add(encodeState(rapid.Custom(drawShell).Example(seed)))
	}
	f.Fuzz(func(t *testing.T, state []byte) {
		sh, err := decodeState(state)
		if err != nil {
			return
		}
		again, err := decodeState(encodeState(sh))
		if err != nil || describeState(again, 0) != describeState(sh, 0) {
			t.Errorf("the state changed on a second trip (%v)", err)
		}
	})
}
