package git

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
	"relaybay/pkg/toolconfig/pipeline"
)

// checkout is a repository on this machine whose files say what its forge does.
type checkout struct {
	*toolconfig.Repository
	*pipeline.Pipelines
	// name is "host/owner/name".
	name string
}

// checkoutOf gives the call's repository, if it is the one of that name and that lies on a forge.
func checkoutOf(c *engine.Call, name string) (checkout, bool) {
	repo := Repository(c)
	host, _, hasHost := strings.Cut(name, "/")
	if repo.Root == "" || !hasHost || strings.Trim(host, ".~") == "" || host == "git.heroku.com" {
		return checkout{}, false
	}
	for _, remote := range [...]string{"origin", "upstream", repo.Config.Get("branch." + repo.Branch + ".remote"), c.Operand(0)} {
		if url := repo.Config.Get("remote." + remote + ".url"); url != "" && samePath(policy.RepositoryName(url), name) {
			return checkout{repo, pipeline.Read(c, repo.Root), name}, true
		}
	}
	return checkout{}, false
}

// samePath compares two repositories without their hosts, since one may go by an ssh alias.
func samePath(a, b string) bool {
	_, a, _ = strings.Cut(a, "/")
	_, b, _ = strings.Cut(b, "/")
	return a == b
}

// startedBy gives the environments that are changed by what some events start in a repository.
func startedBy(c *engine.Call, repository string, events ...pipeline.Event) []engine.Target {
	if repo, isHere := checkoutOf(c, repository); isHere {
		return repo.startedBy(c, events...)
	}
	return nil
}

func (repo checkout) startedBy(c *engine.Call, events ...pipeline.Event) []engine.Target {
	var targets []engine.Target
	for _, event := range events {
		event.DefaultBranch = repo.DefaultBranch(c)
		event.Ref = cmp.Or(event.Ref, event.DefaultBranch)
		for _, job := range repo.Started(event) {
			if repo.runs(job) {
				targets = append(targets, jobTargets(c, repo, job, event)...)
			}
		}
		if event.Kind == pipeline.Push || event.Kind == pipeline.Tag {
			targets = append(targets, repo.syncTargets(c, event)...)
		}
	}
	return targets
}

// runs reports whether the forge runs a job's kind of file. One whose name tells nothing may run either.
func (repo checkout) runs(job pipeline.Job) bool {
	host, _, _ := strings.Cut(repo.name, "/")
	switch {
	case strings.HasPrefix(job.File, ".gitlab"):
		return !lexicon.In("github.com bitbucket.org", host)
	case job.File == pipeline.BitbucketFile:
		return !lexicon.In("github.com gitlab.com", host)
	}
	return !strings.Contains(job.File, "/workflows/") || !lexicon.In("gitlab.com bitbucket.org", host)
}

// mergeTargets gives the environments that merging a pull request changes. One whose base is not known may go into any branch.
func mergeTargets(c *engine.Call, repository, base string) []engine.Target {
	targets := BranchTargets(c, repository, base)
	repo, isHere := checkoutOf(c, repository)
	if !isHere {
		return targets
	}
	bases := []string{base}
	if base == "" {
		bases = append(bases, slices.DeleteFunc(repo.Pipelines.Branches(), func(name string) bool { return name == repo.DefaultBranch(c) })...)
	}
	for _, base := range bases {
		pushed, merged := pipeline.Event{Kind: pipeline.Push, Ref: base}, pipeline.Event{Kind: pipeline.Merged, Ref: base}
		branch := cmp.Or(base, repo.DefaultBranch(c))
		targets = slices.Concat(targets, repo.startedBy(c, pushed, merged), branchNamedLive(c, repository, branch, branch))
	}
	return targets
}

// newTag holds the tag that the same command has made.
const newTag = "new git tag"

// isTag tells a tag from a branch. A name that the repository does not have yet is a tag if it looks like a version.
func isTag(c *engine.Call, name string) bool {
	repo := Repository(c)
	if repo.Root == "" || name == repo.Branch {
		return false
	}
	if name == c.Selected(newTag).Text || slices.Contains(repo.Tags(c), name) {
		return true
	}
	return looksLikeVersion(name) && !strings.Contains(name, "/") && !slices.Contains(repo.Branches(c), name)
}

func looksLikeVersion(name string) bool {
	before, _, isDotted := strings.Cut(name, ".")
	return isDotted && strings.TrimRightFunc(before, unicode.IsDigit) != before
}

// maxTagShapes bounds the kinds of tag that one push is judged for.
const maxTagShapes = 8

// pushedTags gives the tags that `git push --tags` may send: the one just made, or else one of each shape,
// since no file says which the remote has.
func pushedTags(c *engine.Call) []string {
	if made := c.Selected(newTag).Text; made != "" {
		return []string{made}
	}
	var tags, shapes []string
	for _, tag := range slices.Backward(Repository(c).Tags(c)) {
		if shape := strings.Map(withoutDigits, tag); !slices.Contains(shapes, shape) {
			tags, shapes = append(tags, tag), append(shapes, shape)
		}
	}
	if len(tags) == 0 || len(tags) > maxTagShapes {
		return []string{pipeline.Unknown}
	}
	return tags
}

func withoutDigits(r rune) rune {
	if unicode.IsDigit(r) {
		return -1
	}
	return r
}

// releaseEvents gives what publishing a release starts. It makes its tag where the forge lacks it.
func releaseEvents(c *engine.Call, tag string) []pipeline.Event {
	tag = cmp.Or(tag, pipeline.Unknown)
	events := []pipeline.Event{{Kind: pipeline.Release, Ref: tag, Prerelease: c.Has("-p --prerelease")}}
	if !c.Has("--verify-tag") {
		events = append(events, pipeline.Event{Kind: pipeline.Tag, Ref: tag})
	}
	return events
}

// dispatchInputs reads the name=value of gh and the name:value of glab, or JSON on standard input.
func dispatchInputs(c *engine.Call) map[string]string {
	inputs := map[string]string{}
	for _, field := range c.All("-f -F --field --raw-field --variables") {
		if at := strings.IndexAny(field, "=:"); at > 0 {
			inputs[strings.TrimSuffix(strings.TrimPrefix(field[:at], "inputs["), "]")] = field[at+1:]
		}
	}
	if c.Has("--json") {
		for name, value := range toolconfig.ParseDocument("inputs.json", c.Stdin.Read()).Entries() {
			inputs[name] = value.Text()
		}
	}
	return inputs
}

// workflowRun judges a run by its workflow's jobs. Where that file is not here, the words of the call have to do.
func workflowRun(c *engine.Call, repository, workflow, ref string, inputs map[string]string) {
	event := pipeline.Event{Kind: pipeline.Dispatch, Name: cmp.Or(workflow, pipeline.Unknown), Ref: ref, Inputs: inputs}
	event.OnTag = ref != "" && isTag(c, ref)
	if repo, isHere := checkoutOf(c, repository); isHere && len(repo.Started(event)) > 0 {
		c.Reach(policy.Write, repo.startedBy(c, event))
		c.TakesText()
		return
	}
	for _, value := range slices.Sorted(maps.Values(inputs)) {
		if !bash.HasHole(value) && !strings.Contains(value, " ") {
			c.Reach(policy.Write, append(c.Stage(c.Given(value)), engine.NamedIn(c, c.Given(value))...))
		}
	}
	if name := lexicon.Words(workflow); slices.Contains(name, "deploy") {
		c.Reach(policy.Write, lookup.StagesAmong(c, name, engine.Found{}))
		if ref != "" {
			c.Reach(policy.Write, BranchTargets(c, repository, ref))
		}
	}
}
