module github.com/nacre-sh/nacre/bench/peers/gbash

go 1.26.0

require (
	github.com/ewhauser/gbash v0.0.39-0.20260831013554-88728c5a0618
	github.com/ewhauser/gbash/contrib/awk v0.0.39-0.20260831013554-88728c5a0618
)

require (
	golang.org/x/crypto v0.52.0 // indirect
	golang.org/x/sys v0.45.0 // indirect
	golang.org/x/term v0.43.0 // indirect
	golang.org/x/text v0.39.0 // indirect
)
