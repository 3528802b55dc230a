package mcp

import "relaybay/pkg/guard/lang/bash"

// showFiles follows a server's tool that reads this machine's files.
func (s *serverCall) showFiles() {
	if !s.isAbout("read cat view") {
		return
	}
	var files []bash.Stream
	for _, name := range s.values("path paths") {
		files = append(files, s.Input(name))
	}
	s.Out = bash.Concat(files...)
}
