package mcp

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/reveal"
)

// givesSecrets reports whether a tool's answer holds secrets, by the tool's name or the kind of thing that it is asked for.
// A listing gives only names.
func (s *serverCall) givesSecrets() bool {
	words := lexicon.Words(s.tool)
	has := func(list lexicon.Set) bool { return slices.ContainsFunc(words, list.Has) }
	if !has("get read fetch access retrieve reveal download export decrypt") || has("list describe metadata names scanning publishable anon policy") {
		return false
	}
	if lexicon.In("secret secrets", strings.ToLower(s.value("kind type resource"))) {
		return s.value("name") != "" && reveal.SelectsSecrets(s.value("output")) || lexicon.In("yaml json", s.value("output"))
	}
	return has("secret secrets credential credentials password") || has("env config") && has("var vars variable variables") ||
		has("connection") && has("string uri") || has("api") && has("key keys")
}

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

// answer sets what the agent gets back, for the secrets in it.
func (s *serverCall) answer(targets []engine.Target) {
	s.Out = engine.OutputOfSteps(s.Call)
	if len(targets) > 0 && s.givesSecrets() {
		s.Out = bash.Text(engine.SecretOf(s.Call, targets))
	}
}
