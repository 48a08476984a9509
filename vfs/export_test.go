package vfs

var (
	NewTree  = newTree
	NewFiles = newFiles
)
