package mcp

import (
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/policy"
)

// maxJoinedName is far above the length that any client lets a tool's name have.
const maxJoinedName = 256

// splitJoined parts a name in which a client has joined a server and a tool by a dash or an underscore, which both may hold.
// The server is the longest start that the map knows, or else the first word, with the second if that is like "prod".
func splitJoined(c *engine.Call, name string) (server, tool string) {
	var ends []int
	for i := 1; i < min(len(name)-1, maxJoinedName); i++ {
		if name[i] == '-' || name[i] == '_' {
			ends = append(ends, i)
		}
	}
	if len(ends) == 0 {
		return name, ""
	}
	end := ends[0]
	if len(ends) > 1 && policy.LooksLive(strings.ToLower(name[ends[0]+1:ends[1]])) {
		end = ends[1]
	}
	for _, candidate := range ends {
		if len(c.Map().Server(name[:candidate])) > 0 {
			end = candidate
		}
	}
	return name[:end], name[end+1:]
}
