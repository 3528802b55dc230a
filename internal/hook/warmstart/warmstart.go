// Package warmstart gets the hook's memory ready while it starts. It imports next to nothing, so that it is set up before the libraries are.
package warmstart

import _ "relaybay/internal/hook/warmstart/stack" // a deep stack

func init() { pageInHeap() } //nolint:gochecknoinits // it saves start-up work
