//go:build !unix

package transcript_test

import (
	"testing"

	"github.com/nacre-sh/nacre/internal/transcript"
)

func recordAnswers(t *testing.T, _ *transcript.Transcript, _ string) {
	t.Fatal("-record needs bash and the GNU tools: run it on Linux")
}
