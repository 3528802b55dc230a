//go:build !linux

package warmstart

func pageInHeap() {}
