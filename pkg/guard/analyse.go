package guard

import (
	"cmp"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/programs"
	"relaybay/pkg/guard/programs/http"
	"relaybay/pkg/guard/programs/mcp"
	"relaybay/pkg/guard/programs/unix"
	"relaybay/pkg/guard/tamper"
	"relaybay/pkg/snapshot"
)

// Host is the files and variables that an analysis may look at. The guard touches the machine in no other way.
type Host = engine.Host

// ThisMachine gives the disk and this process's variables. Clients says which settings hold the hook, and may be nil.
func ThisMachine(clients tamper.Clients) Host { return engine.ThisMachine(clients) }

// Analysis is what an action would do, before any policy is asked.
type Analysis = engine.Report

// Analyse follows an action to the environments that it would touch. Nothing is executed.
func Analyse(snap *snapshot.Snapshot, action Action, host Host) Analysis {
	trace, root := start(snap, action.Dir, host, action.subject())
	follow(root, &action)
	return trace.Report
}

func start(snap *snapshot.Snapshot, dir string, host Host, text string) (*engine.Trace, *engine.Call) {
	return engine.New(snap, programs.Catalog(), host, dir, text)
}

func follow(c *engine.Call, action *Action) {
	defer func() {
		if recover() != nil {
			engine.Lost(c, action.Script, bash.Crashed)
		}
	}()
	c.Action = strings.Join(engine.Keywords(c, action.Tool), " ")
	switch action.Kind {
	case RunScript:
		if action.Shell == PowerShell {
			programs.FollowPowerShell(c, action.Script)
		} else {
			c.Shell(action.Script)
		}
	case ChangeFiles:
		for _, change := range action.Changes {
			followChange(c, change)
		}
	case Fetch:
		for _, url := range action.URLs {
			http.FollowFetch(c, action.Tool, url)
		}
	case CallServer:
		mcp.Follow(c, action.Server.Name, action.Server.Tool, action.Server.Arguments)
	case ReadFiles:
		followRead(c, action.Read)
	case Unjudged:
	}
	engine.ReportRevealed(c)
}

// followRead follows a client's own tools for files. Their search is ripgrep's, with hidden files.
func followRead(c *engine.Call, read FileRead) {
	if read.Pattern == "" && !read.NamesOnly {
		c.Out = c.Input(read.Path)
		return
	}
	search := unix.Search{
		Pattern: read.Pattern, Paths: []string{cmp.Or(read.Path, ".")}, Include: strings.Fields(read.Glob),
		Context: read.Context, Descend: true, SkipsIgnored: true,
	}
	if read.IgnoreCase {
		search.Pattern = "(?i)" + search.Pattern
	}
	if !read.NamesOnly {
		engine.PrintsSecrets(c, search.Secrets(c))
	}
}

func followChange(c *engine.Call, change FileChange) {
	file, content := c.Path(change.Path), bash.Text(change.Content)
	if len(change.Edits) > 0 || change.MoveTo != "" {
		before := c.Input(file)
		content = bash.Lazy(func() string { return Edited(before.Read(), change.Edits) })
	}
	if change.MoveTo != "" {
		c.Replace(c.Path(change.MoveTo), content, false)
	}
	if change.Remove || change.MoveTo != "" {
		content = nil
	}
	c.Replace(file, content, false)
}
