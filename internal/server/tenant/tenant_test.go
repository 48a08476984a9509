package tenant

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/surface"
	"github.com/nacre-sh/nacre/policy"
)

func write(t *testing.T, f File, text string) {
	t.Helper()
	if err := replaceFile(f.Path, []byte(text)); err != nil {
		t.Fatal(err)
	}
}

func fileOf(t *testing.T, text string) File {
	f := File{Path: filepath.Join(t.TempDir(), "tenants.yaml")}
	write(t, f, text)
	return f
}

func open(t *testing.T, f File) *Registry {
	t.Helper()
	r, err := Open(f)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestVersion1(t *testing.T) {
	sample := read(t, "testdata/tenants-v1.yaml")
	for _, text := range []string{sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n")} {
		r := open(t, fileOf(t, text))
		acme, docs := r.Authenticate("acme-2").Tenant, r.Authenticate("docs-1").Tenant
		if want := (Quotas{5000, 1 << 30, 32, 200}); acme.Name != "acme" || acme.Quotas != want {
			t.Errorf("acme is %+v", acme)
		}
		if p := acme.Policy; p.Profile != policy.Overlay || acme.DefaultTimeout() != 5*time.Minute || p.Limits.Memory != 256<<20 {
			t.Errorf("acme has the policy %+v", p)
		}
		config := docs.ShellConfig()
		if p := config.Policy; p.Profile != policy.ReadOnly || p.Limits.Memory != 0 || p.Limits.Time != time.Hour || docs.DefaultTimeout() != time.Minute {
			t.Errorf("docs has the policy %+v", p)
		}
		if m := config.Mounts; len(m) != 1 || m[0].HostDir != "/usr" || !m[0].ReadOnly {
			t.Errorf("docs has the mounts %+v", m)
		}
		for _, token := range []string{"", "acme", hashOf("acme-1").String()} {
			if r.Authenticate(token) != nil {
				t.Errorf("%q passed for a token", token)
			}
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	data, h := t.TempDir(), hashOf("x").String()
	for text, want := range map[string]string{
		"version: 2":                        "line 1: version 2",
		"tenant: {}":                        `line 1: unknown key "tenant": did you mean "tenants"`,
		"tenants:\n a.b:":                   `line 2: tenant name "a.b"`,
		"tenants:\n a:\n a:":                "line 3: key \"a\" is also on line 2",
		"tenants:\n a:\n  tokens: [SECRET]": "line 3: expected a token's hash",
		"tenants:\n a: {tokens: " + h + "}\n b: {tokens: " + h + "}":                    "line 3: tenant a already has this token",
		"tenants:\n a:\n  quotas: {shells: 0}":                                          "line 3: a quota of 0",
		"tenants:\n a:\n  policy:\n   limit: {}":                                        `line 4: unknown key "limit"`,
		"tenants:\n a:\n  policy: {profile: write}":                                     "line 3: tenant a has the write profile",
		"tenants:\n a:\n  mounts: {path: /a}":                                           "line 3: a mount needs both",
		"tenants:\n a:\n  mounts: {path: a, host_dir: /usr}":                            `line 3: path "a"`,
		"tenants:\n a:\n  mounts: {path: /a, host_dir: usr}":                            "give an absolute path",
		"tenants:\n a:\n  mounts: {path: /a, host_dir: /no/such}":                       "not a directory",
		"defaults:\n mounts: {path: /a, host_dir: " + filepath.Dir(data) + "}":          "every tenant's data",
		"defaults:\n mounts: [{path: /a, host_dir: /usr}, {path: /a/, host_dir: /usr}]": "line 2: two mounts",
	} {
		_, err := File{DataDir: data}.parse([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

func TestAddTokenOnlyInserts(t *testing.T) {
	sample, old := read(t, "testdata/tenants-v1.yaml"), hashOf("old").String()
	for _, text := range []string{
		sample, "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"), strings.ReplaceAll(sample, "\n", "\r"),
		"", "# é\n", "version: 1", "tenants:", "tenants: {} # none\n",
		"tenants:\n    acme:\n", "tenants:\n  acme:\n    tokens:\n", "tenants:\n  acme:\n    tokens: []\n",
		"tenants:\n  acme:\n    tokens:\n    # old\n    - " + old, "tenants:\n  acme:\n    tokens: " + old + " # old\n",
		"tenants:\n  acme: {tokens: '" + old + "'}", "tenants:\n  acme: {quotas: {shells: 1}}\n",
		`{"version": 1, "tenants": {"acme": {"tokens": ["` + old + `"]}}}`, "\ufeff{}",
	} {
		for _, name := range []string{"acme", "123", "null"} {
			f := fileOf(t, text)
			token, err := f.AddToken(name)
			if err != nil {
				t.Errorf("adding %s to %q: %v", name, text, err)
				continue
			}
			after := read(t, f.Path)
			if grant := open(t, f).Authenticate(token); grant == nil || grant.Tenant.Name != name || strings.Contains(after, token) {
				t.Errorf("adding %s to %q gave %q", name, text, after)
			}
			rest := after
			for _, r := range text {
				var found bool
				if _, rest, found = strings.Cut(rest, string(r)); !found {
					t.Fatalf("some of %q is missing from %q", text, after)
				}
			}
		}
	}
}

func TestAddTokenLeavesWhatItCannotEdit(t *testing.T) {
	for _, text := range []string{"tenants:\n  b: &b {}\n  acme: *b\n", "tenants:\n  acme: &b {}\n  b: *b\n", "tenants: [", "tenants: ~"} {
		f := fileOf(t, text)
		if _, err := f.AddToken("acme"); err == nil || read(t, f.Path) != text {
			t.Errorf("%q gave %v and %q", text, err, read(t, f.Path))
		}
	}
}

func TestTokensMadeAtOnceAllWorkWithoutAReload(t *testing.T) {
	f := File{Path: filepath.Join(t.TempDir(), "tenants.yaml")}
	r := open(t, f)
	var wg sync.WaitGroup
	for i := range 12 {
		wg.Go(func() {
			token, err := f.AddToken(fmt.Sprint("t", i%3))
			if err != nil || r.Authenticate(token) == nil {
				t.Errorf("a new token does not work: %v", err)
			}
		})
	}
	wg.Wait()
	if n := strings.Count(read(t, f.Path), hashPrefix); n != 12 || r.Len() != 3 {
		t.Errorf("%d tokens of %d tenants", n, r.Len())
	}
}

func TestReload(t *testing.T) {
	line := func(name, token, more string) string {
		return fmt.Sprintf(" %s: {tokens: %s, %s}\n", name, hashOf(token), more)
	}
	f := fileOf(t, "tenants:\n"+line("a", "1", "policy: {profile: read-only}")+line("b", "2", ""))
	r := open(t, f)
	kept, revoked := r.Authenticate("1"), r.Authenticate("2")

	write(t, f, "tenants:\n"+line("a", "1", "")+line("b", "3", ""))
	if r.Authenticate("3") == nil || r.Authenticate("2") == nil || r.Lookup("a").Revision != kept.Tenant.Revision {
		t.Error("before a reload, exactly the new token should be taken from the file")
	}
	if err := r.Reload(); err != nil {
		t.Fatal(err)
	}
	if r.Authenticate("2") != nil || revoked.Valid.Err() == nil || kept.Valid.Err() != nil || r.Lookup("a").Revision == kept.Tenant.Revision || r.Lookup("b").Revision != revoked.Tenant.Revision {
		t.Error("a reload should revoke the one token, and change the policy")
	}
	write(t, f, "tenants: [")
	if r.Reload() == nil || r.Authenticate("1") == nil || r.Authenticate("2") != nil {
		t.Error("a bad file should be reported, and change nothing")
	}
}

// The keys below "policy" are those of a policy file, which have their own listing.
func TestSurfaceOfTheTenantsFile(t *testing.T) {
	keys := surface.Keys(func(file string) error {
		_, err := File{}.parse([]byte(file))
		return err
	})
	surface.Check(t, "../../../api/tenants.txt", slices.DeleteFunc(keys, func(key string) bool { return strings.Contains(key, ".policy.") }))
}

func TestTheManualsExampleAndDefaults(t *testing.T) {
	manual := read(t, "../../../docs/hosting.md")
	_, example, _ := strings.Cut(manual, "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	if got := open(t, fileOf(t, example)).Lookup("acme").Quotas; got.Shells != 100 || got.ConcurrentRuns != 32 {
		t.Errorf("the example has the quotas %+v", got)
	}
	q := defaultQuotas
	for _, row := range []string{
		fmt.Sprintf("shells` | %d |", q.Shells), fmt.Sprintf("stored_bytes` | %dGiB |", q.StoredBytes>>30),
		fmt.Sprintf("concurrent_runs` | %d |", q.ConcurrentRuns), fmt.Sprintf("requests_per_second` | %d |", q.RequestsPerSecond),
	} {
		if !strings.Contains(manual, row) {
			t.Errorf("the manual lacks %s", row)
		}
	}
}

func TestAnEmptiedFileRevokesNothing(t *testing.T) {
	f := fileOf(t, read(t, "testdata/tenants-v1.yaml"))
	r := open(t, f)
	write(t, f, "\n")
	if err := r.Reload(); err == nil || r.Authenticate("acme-1") == nil || open(t, f).Len() != 0 {
		t.Errorf("the reload gave %v, and left %d tenants", err, r.Len())
	}
}
