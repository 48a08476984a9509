package main

import (
	"os"
	"testing"

	"github.com/nacre-sh/nacre/internal/server/servertest"
)

var nacred servertest.Binary

func TestMain(m *testing.M) {
	nacred = servertest.Self(main)
	os.Exit(m.Run())
}
