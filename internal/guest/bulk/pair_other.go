//go:build !amd64 && !wasip1

package bulk

func skipVectors(_, _ []byte, _ pair) int { return 0 }
