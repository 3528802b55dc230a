package mcp

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lang/query"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/app"
	"relaybay/pkg/guard/programs/git"
	"relaybay/pkg/guard/programs/http"
	"relaybay/pkg/policy"
)

// onFiles follows a server that edits this machine's files, which matters only if they are relaybay's.
func (s *serverCall) onFiles() bool {
	if !s.isAbout("file files filesystem directory") || s.value("repo "+addressKeys) != "" && s.value("source") == "" {
		return false
	}
	if effect := lexicon.NamedEffect(s.tool); effect != policy.Read {
		for _, a := range s.arguments {
			if content := s.value("content"); a.is("path") && content != "" {
				s.Replace(s.Path(a.text), bash.Text(content), false)
			} else if a.is("path paths source destination") {
				s.Alter(s.Path(a.text), effect == policy.Destroy || a.is("source"))
			}
		}
	}
	s.showFiles()
	return true
}

// onForge follows the tools of GitHub's server and its like, which name a repository and a branch.
func (s *serverCall) onForge() bool {
	if s.value("repo") == "" || s.value("owner") == "" {
		return false
	}
	repo, kind := git.ForgeRepository(s.Call, s.value("owner")+"/"+s.value("repo")), "write"
	switch {
	case lexicon.NamedEffect(s.tool) == policy.Read || s.isAbout("read"):
		return true
	case s.isAbout("merge"):
		kind = "merge"
		s.Reach(policy.Write, git.BranchTargets(s.Call, repo, s.value("base")))
	case s.value("event") == "APPROVE":
		kind = "approve"
	case s.isAbout("file files push"):
		kind = "push"
		s.Reach(policy.Write, git.BranchTargets(s.Call, repo, s.value("branch")))
	case s.isAbout("delete") && s.isAbout("branch repository"):
		kind = "push"
		s.Reach(policy.Destroy, git.BranchTargets(s.Call, repo, s.value("branch")))
	case s.isAbout("workflow actions"):
		s.Reach(policy.Write, s.Stage(engine.Found{Text: cmp.Or(s.value("environment"), s.value("stage"))}))
	}
	s.OnForge(repo, kind)
	return true
}

// wrappedCLIs are programs that servers offer as one tool which takes their arguments.
const wrappedCLIs = "kubectl helm gcloud aws az terraform docker heroku fly"

// runsCommand follows a tool that is given a command, as text or as a list, and reports whether it is one.
func (s *serverCall) runsCommand(targets []engine.Target) bool {
	command := s.values("command cmd script")
	script := strings.Join(command, " ")
	if len(command) > 1 && !strings.Contains(command[0], " ") {
		script = bash.Join(command)
	}
	program, _, _ := strings.Cut(script, " ")
	named := slices.IndexFunc(lexicon.Words(s.tool+" "+s.server), func(word string) bool { return lexicon.In(wrappedCLIs, word) })
	here := s.value(addressKeys+" pod context") == ""
	switch args := s.values("args arguments argv"); {
	case script == "" && len(args) > 0 && named >= 0 && here:
		s.Step(s.Action).Start(append([]string{lexicon.Words(s.tool + " " + s.server)[named]}, args...)...)
	case script == "" || query.LooksLikeSQL(script):
		return false
	case strings.Contains(s.server, "redis"):
		s.Reach(query.Redis(parse.Words(script)), targets)
	case here && (len(targets) == 0 || named >= 0 && lexicon.In(wrappedCLIs, program)):
		s.Dir = s.Path(s.value("cwd dir directory workdir"))
		s.Step(s.Action).Shell(script)
	case named >= 0 && !s.isAbout("exec"): // the command is only that program's verb
		return false
	case len(targets) == 0: // it runs elsewhere, but may reach live from there
		s.Remote(nil).Shell(script)
	default:
		s.Using(targets[0].Capability).Remote(targets).Shell(script)
	}
	return true
}

// runsCell follows Python that is sent to a notebook's kernel on this machine, as Claude Code's IDE server does.
func (s *serverCall) runsCell() bool {
	cell := s.value("code")
	if cell == "" || !s.isAbout("ide jupyter ipython python") || !s.isAbout("execute run") {
		return false
	}
	var program strings.Builder
	for line := range strings.Lines(cell) {
		if script, escapes := strings.CutPrefix(strings.TrimSpace(line), "!"); escapes {
			s.Step(s.Action).Shell(script)
		} else {
			program.WriteString(line)
		}
	}
	app.RunSource(s.Call, program.String(), "cell.py", nil)
	return true
}

// sendsRequest follows a tool that is given a URL and a method, and reports whether it is one.
func (s *serverCall) sendsRequest(targets []engine.Target) bool {
	r := http.Request{
		Method: strings.ToUpper(s.value("method")),
		URL:    engine.Found{Text: s.value("url uri endpoint")},
		Body:   bash.Text(s.value("body data")),
	}
	switch {
	case r.Method == "" || !strings.HasPrefix(r.URL.Text, "http") || s.value("sql") != "":
		return false
	case len(targets) == 0:
		r.Send(s.Call)
	default:
		s.Reach(r.Effect(), targets)
	}
	return true
}
