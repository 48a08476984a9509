package wasm

import (
	"context"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

func TestTheTrialNoticesALostLimit(t *testing.T) {
	ignored := func(ctx context.Context, _ experimental.MemoryAllocator) context.Context { return ctx }
	for name, config := range map[string]wazero.RuntimeConfig{"default": wazero.NewRuntimeConfig(), "interpreter": wazero.NewRuntimeConfigInterpreter()} {
		if err := trial(config, experimental.WithMemoryAllocator); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if err := trial(config, ignored); err == nil || !strings.Contains(err.Error(), "memory") {
			t.Errorf("%s, with the allocator ignored: got %v", name, err)
		}
	}
}
