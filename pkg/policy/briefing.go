package policy

// WorkingRules is what every agent is told, at the start of a session and by the MCP server.
const WorkingRules = "An environment's kind and level set what you may do there unasked: full is anything, " +
	"read is only looking, ask needs a yes for each call, none is nothing. " +
	"Live is read-only and is changed only on the owner's word. " +
	"Only a person changes levels; to ask for a change, use the environment_propose tool."

// ResourceURI names the MCP resource that holds a project's map.
func ResourceURI(slug string) string { return "relaybay://project/" + slug + "/environments" }
