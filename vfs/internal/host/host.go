// Package host serves a directory of the host as a volume. Nothing outside that directory can be
// reached, however its contents change meanwhile, and nothing is remembered between calls.
package host
