package policy_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/plain"
	"github.com/nacre-sh/nacre/policy"
)

func ExampleParse() {
	_, err := policy.Parse([]byte("profile: write\nenv:\n  mod: all\n"))
	fmt.Println(err)
	// Output: line 3: unknown key "mod": did you mean "mode"? The keys here are mode, pass
}

// version1 is what testdata/v1.yaml, which has every key, must go on meaning.
var version1 = policy.Policy{
	Profile: policy.Overlay,
	Limits: policy.Limits{
		Time: 90 * time.Second, Memory: 1536 << 20, FileBytes: 1e6, FileEntries: 1000, Processes: 8,
		Descriptors: 64, Script: 4096, Output: 64 << 10, Discard: 1 << 20,
	},
	Allow: []string{"ls", "git log"}, Deny: []string{"rm"}, SingleCommand: true, NoAccidentGuard: true,
	Hidden: []string{"*.pem"}, GitConfigWrites: true, Confinement: policy.ConfineOff,
	Env: policy.Env{Mode: policy.EnvLogin, Pass: []string{"LC_*"}},
	Host: []policy.HostRule{{Program: "make"}, {
		Program: "go", Path: "/opt/go/bin/go", Reason: "tests", Subcommands: []string{"test"}, Flags: []string{}, MaxOperands: new(1),
		Match: []string{"go test ."}, NoMatch: []string{"go test -x"}, Vars: []string{"GOOS"}, Env: map[string]string{"CGO_ENABLED": "0"},
		Network: true, Read: []string{"~/go"}, Write: []string{"/var/cache/go"}, Ask: true, Detach: true,
		Limits: policy.ProcessLimits{CPU: time.Minute, Memory: 1 << 30, FileBytes: 1 << 20, Descriptors: 256},
	}},
}

func TestVersion1LoadsHoweverItIsSaved(t *testing.T) {
	file, err := os.ReadFile("testdata/v1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	text := string(file)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(text)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, saved := range map[string]string{
		"as it is": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\ufeff" + text, "UTF-16": string(wide),
		"trailing blanks": strings.ReplaceAll(text, "\n", " \n\n"), "no final newline": strings.TrimSpace(text),
		"document marks": "---\n" + text + "---\n", "yes and no": strings.NewReplacer("true", "Yes", "false", "no").Replace(text),
	} {
		if got, err := policy.Parse([]byte(saved)); err != nil || !reflect.DeepEqual(got, version1) {
			t.Errorf("%s: %v\n%+v", name, err, got)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for file, want := range map[string]string{
		"\nProfil: write":                              `line 2: unknown key "Profil": did you mean "profile"?`,
		"host:\n- program: a\n  sub-command: [b]":      `line 3: unknown key "sub-command": did you mean "subcommands"?`,
		"profile: rw":                                  `line 1: unknown profile "rw"`,
		"deny: [a]\ndeny: [b]":                         `line 2: key "deny" is also on line 1`,
		"limits:\n  time: 30":                          `line 2: "30" is not a time`,
		"limits:\n  memory: 1,5 GiB":                   `line 2: "1,5 GiB" is not a size`,
		"limits:\n\tmemory: 1G":                        "line 2: a tab in the indentation",
		"allow: []":                                    "line 1: an empty list",
		"allow:\n- ls\n- /bin/cat":                     `line 3: command "/bin/cat"`,
		"hidden:\n- '**/.env'":                         "line 2: hidden path",
		"host:\n- program: *":                          "line 2: ",
		"host:\n- a\n- program: go\n  match: [gofmt]":  `line 3: host rule "go": example "gofmt" should match`,
		"host:\n- program: go\n  no_match: [go build]": `line 2: host rule "go": example "go build" should not match`,
		"version: 2":                                   "line 1: version 2 is not one that this nacre reads",
		"profile: write\n---\nprofile: overlay":        "line 2: a second document",
		"host: &a [*a]":                                "aliases expand without bound",
	} {
		if _, err := policy.Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
}

// FuzzParse holds that whatever loads is valid, can judge its own examples, and means the same when
// saved on Windows. Its seeds include the ready policies, which must load.
func FuzzParse(f *testing.F) {
	names, _ := filepath.Glob("../policies/*.yaml")
	for _, name := range append(names, "testdata/v1.yaml") {
		file, err := os.ReadFile(name)
		if err == nil {
			_, err = policy.Parse(file)
		}
		if err != nil {
			f.Errorf("%s: %v", name, err)
		}
		f.Add(file)
	}
	for _, seed := range []string{
		"limits: {time: 1.5h, memory: 2 GiB, script: 1e3, processes: 0x10}", "deny: &a [rm, 'git push']\nallow: *a\nhidden: ['[a-z]*', /x/]",
		"host:\n- make\n- program: go\n  flags: [-v, -run RE, --]\n  match: |-\n    go -v -run='a b' -- \"x\"\n  env: {A: ~/b}\n",
		"%YAML 1.1\n---\n? profile\n: !!str write\n<<: {env: {mode: login}}\n...\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		p, err := policy.Parse(file)
		if err != nil {
			return
		}
		if err := p.Validate(); err != nil {
			t.Errorf("loaded, and yet: %v", err)
		}
		for _, rule := range p.Host {
			alone := policy.Policy{Host: []policy.HostRule{rule}, NoAccidentGuard: true}
			for _, example := range rule.Match {
				if args, err := plain.Words(example); err != nil || alone.Judge(policy.Command{Args: args}).Rule == nil {
					t.Errorf("the example %q is not allowed: %v", example, err)
				}
			}
		}
		if text := string(file); utf8.Valid(file) && !strings.ContainsAny(text, "\r\ufeff") {
			if again, err := policy.Parse([]byte("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))); err != nil || !reflect.DeepEqual(again, p) {
				t.Errorf("with a BOM and CRLF: %v\n%+v\nwant %+v", err, again, p)
			}
		}
	})
}

// Each slip is valid YAML, and would give a rule that matches nothing.
func TestASlipInAListIsNotTakenForOneValue(t *testing.T) {
	for file, want := range map[string]string{
		"\nhidden: .env, *.pem":    "one value or several",
		"hidden:\n  .env\n  a.pem": "reads as one value",
		"hidden:\n  -.env":         "reads as one value",
		"deny:\r\n  -rm\r\n  -mv":  "reads as one value",
		"deny:\n  - rm\n    - mv":  "reads as one value",
		"\ndeny: [rm\n  mv]":       "reads as one value",
		"\nhidden: [a, “.env”]":    "curly quote",
		"hidden:\n- ‘.env’":        "curly quote",
		"hidden:\n-\n- .env":       "the value is missing",
	} {
		if _, err := policy.Parse([]byte(file)); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", file, err, want)
		}
	}
	for _, file := range []string{
		`hidden: "a,b"`, `hidden: ["“a”"]`, "deny:\n  git push", "deny:\r- a\r- git  push", "deny:\n- 'git\n  push'",
		"host:\n- program: go\n  flags: -v\n  reason: it runs\n    the tests",
	} {
		if _, err := policy.Parse([]byte(file)); err != nil {
			t.Errorf("%q: %v", file, err)
		}
	}
}

func TestWhatPastingAddsIsNamed(t *testing.T) {
	for file, want := range map[string]string{
		"```yaml\nprofile: write\n```": "line 1: a Markdown fence", "version: 1\nprofile:\u00a0write\ndeny: rm": "line 2: a no-break space",
	} {
		if _, err := policy.Parse([]byte(file)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}
