//go:build !linux

package wasm

import "github.com/nacre-sh/nacre/internal/bundle"

// image makes the memories of a program's instances.
type image struct{ *bundle.Image }

func newImage(content *bundle.Image) *image { return &image{content} }
func (im *image) newMemory() memory         { return newHeapMemory(im.Image) }
func (*image) close()                       {}
