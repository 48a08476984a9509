package main

import (
	"os"
	"strings"
	"testing"
)

func TestAScriptRunsHoweverItIsSavedOrTheCauseIsNamed(t *testing.T) {
	const clean = "#!/bin/bash\nif true; then\n\techo \"[a]\"\nfi\n"
	wide := strings.Join(strings.Split(clean, ""), "\x00")
	t.Chdir(t.TempDir())
	for _, c := range []struct{ text, cause string }{
		{clean, ""},
		{strings.TrimSuffix(clean, "\n"), ""},
		{strings.ReplaceAll(clean, "\n", "\r\n"), "CRLF"},
		{strings.Replace(clean, "then\n", "then\r\n", 1), "CRLF"},
		{"echo \"[a]\"\r\n", "CRLF"},
		{"echo \"[a]\"\recho\r", "CR line ends"},
		{"\uFEFF" + clean, "byte order mark"},
		{"\xff\xfe" + wide + "\x00", "UTF-16"},
		{"\xfe\xff\x00" + wide, "UTF-16"},
		{wide + "\x00", "UTF-16"},
		{strings.Replace(clean, "if ", "if\u00a0", 1), "no-break space"},
		{"echo\u00a0\"[a]\"\n", "no-break space"},
		{strings.Replace(clean, "if", "\x1b[32mif\x1b[0m", 1), "colour codes"},
	} {
		if err := os.WriteFile("s", []byte(c.text), 0o755); err != nil {
			t.Fatal(err)
		}
		for _, args := range [][]string{{"s"}, {}, {"-c", "bash s"}, {"-c", "bash <s"}, {"-c", ". ./s"}, {"-c", "install s /tmp; /tmp/s"}} {
			var stdout, stderr strings.Builder
			code := run(t.Context(), args, streams{strings.NewReader(c.text), &stdout, &stderr})
			same := code == 0 && stdout.String() == "[a]\n" && stderr.Len() == 0
			if !same && (c.cause == "" || !strings.Contains(stderr.String(), c.cause)) {
				t.Errorf("nacre %q on %q: code %d, stdout %q, stderr %q", args, c.text, code, &stdout, &stderr)
			}
		}
	}
}
