package pgserver

import "syscall"

func handOver(string) error { return nil }

func unprivileged() *syscall.SysProcAttr { return nil }
