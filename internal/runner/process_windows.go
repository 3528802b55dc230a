package runner

import "os"

// terminate ends the client through its handle, which no other process can come to have.
func terminate(client *os.Process, _ bool) error { return client.Kill() }

func killGroup() {}

func tether() (release func()) { return func() {} }
