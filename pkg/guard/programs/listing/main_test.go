package main

import (
	"os"
	"testing"
)

func TestThePageIsUpToDate(t *testing.T) {
	written, err := os.ReadFile("../../../../docs/programs.md")
	if err != nil || string(written) != page() {
		t.Errorf("docs/programs.md does not match the catalog (%v); run `make docs`", err)
	}
}
