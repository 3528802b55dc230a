package programs

import (
	"cmp"

	"relaybay/pkg/guard/shell"
)

// onFiles follows a server that edits this machine's files, which matters only if they are relaybay's.
func (s *serverCall) onFiles() bool {
	if !s.isAbout("file files filesystem directory") || s.value("repo "+addressKeys) != "" && s.value("source") == "" {
		return false
	}
	if effect := effectOfName(s.tool); effect != read {
		for _, a := range s.arguments {
			if content := s.value("content"); a.is("path") && content != "" {
				s.Replace(s.Path(a.text), shell.Text(content), false)
			} else if a.is("path paths source destination") {
				s.Alter(s.Path(a.text), effect == destroy || a.is("source"))
			}
		}
	}
	return true
}

// onForge follows the tools of GitHub's server and its like, which name a repository and a branch.
func (s *serverCall) onForge() bool {
	if s.value("repo") == "" || s.value("owner") == "" {
		return false
	}
	repo, kind := forgeRepository(s.call, s.value("owner")+"/"+s.value("repo")), "write"
	switch {
	case effectOfName(s.tool) == read || s.isAbout("read"):
		return true
	case s.isAbout("merge"):
		kind = "merge"
		s.Reach(write, branchTargets(s.call, repo, s.value("base")))
	case s.value("event") == "APPROVE":
		kind = "approve"
	case s.isAbout("file files push"):
		kind = "push"
		s.Reach(write, branchTargets(s.call, repo, s.value("branch")))
	case s.isAbout("delete") && s.isAbout("branch repository"):
		kind = "push"
		s.Reach(destroy, branchTargets(s.call, repo, s.value("branch")))
	case s.isAbout("workflow"):
		s.Reach(write, s.Stage(found{Text: cmp.Or(s.value("environment"), s.value("stage"))}))
	}
	s.OnForge(repo, kind)
	return true
}
