// Package sys is a guest's side of the boundary with the host: it implements [abi.Kernel] with the
// calls that [abi.Call] lists. It builds only for wasip1. Package boundary is the other side.
package sys
