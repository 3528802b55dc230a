// Package spooled builds the parts of events for tests.
package spooled

import "relaybay/pkg/secrets"

// Text gives an event's text as it would be read from a spool or another machine: unchanged, whatever it holds.
func Text(text string) (read secrets.Text) {
	_ = read.UnmarshalText([]byte(text)) // it takes any bytes
	return read
}
