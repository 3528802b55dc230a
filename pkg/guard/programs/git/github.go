package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
	"relaybay/pkg/toolconfig/pipeline"
)

var githubRows = []engine.Program{
	{
		Names:      "gh",
		Capability: policy.CapDeploy,
		Model:      gh,
		Grammar: flags.Grammar{
			Letters: "dmpsw", Switches: `--squash --merge --rebase --auto --admin --fill --draft --web --delete-branch --paginate
		--generate-notes --prerelease --json`,
			Valued: `-R --repo -X --method -f -F --field --raw-field
		-H --header -B --base -b --body -t --title -e --env -r --ref -q --jq --input --body-file --subject -n --notes --notes-file --target`,
		},
		Examples: `
		write gh pr merge https://git.acme.example/acme/gitops/pull/7
		elsewhere gh pr create --base main --fill && gh pr merge --squash
		elsewhere gh pr merge 7 --repo acme/website
		write gh workflow run deploy.yml -f environment=production
		destroy gh api -X DELETE repos/acme/shop/git/refs/heads/release
		elsewhere gh api repos/acme/gitops/pulls`,
	},
	{
		Names:      "glab",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "-R --repo -b --branch --target-branch -t -d --variables"},
		Model:      gh,
		Examples:   `write glab mr merge 7 -R acme/gitops`,
	},
}

// baseSwitch holds the base of a pull request that the same command has opened.
const baseSwitch = "pull request base"

// ForgeRepository gives "host/owner/name" for what gh is given: a URL, [host/]owner/name, or nothing for this folder's.
func ForgeRepository(c *engine.Call, given string) string {
	config := Repository(c).Config
	origin := policy.RepositoryName(cmp.Or(config.Get("remote.upstream.url"), config.Get("remote.origin.url")))
	switch name := policy.RepositoryName(given); {
	case given == "" || strings.Contains(given, "{"):
		return origin
	case strings.Count(name, "/") >= 2:
		return strings.Join(strings.SplitN(name, "/", 4)[:3], "/")
	default:
		originHost, _, _ := strings.Cut(origin, "/")
		hosts := []string{c.Env.Get("GH_HOST"), originHost, "github.com"}
		for _, listed := range c.Map().Own(policy.NameRepository) {
			hosts = append(hosts, listed.Name[:strings.Index(listed.Name+"/", "/")])
		}
		listed := func(host string) bool { return len(c.Map().Branch(host+"/"+name, "")) > 0 }
		if i := slices.IndexFunc(hosts, listed); i >= 0 {
			return hosts[i] + "/" + name
		}
		return cmp.Or(hosts...) + "/" + name
	}
}

func gh(c *engine.Call) {
	c.Offline()
	noun, verb := strings.Replace(c.Operand(0), "mr", "pr", 1), c.Operand(1)
	given := cmp.Or(c.Value("-R --repo"), c.Env.Get("GH_REPO"))
	if noun == "api" {
		ghAPI(c, given)
		return
	}
	if noun == "repo" && verb == "clone" {
		cloned(c, "https://"+ForgeRepository(c, c.Operand(2)), c.Operand(3), "")
	}
	if verb == "" || lexicon.In("list ls view status diff checks checkout download watch clone get verify set-default", verb) ||
		lexicon.In("auth config alias completion extension search browse help status", noun) {
		return
	}
	c.SetAction(c.Operand(0), verb)
	if strings.Contains(c.Operand(2), "://") || noun == "repo" {
		given = cmp.Or(c.Operand(2), given)
	}
	repo, kind := ForgeRepository(c, given), "write"
	switch action := noun + " " + verb; {
	case action == "pr create":
		c.Select(baseSwitch, engine.Found{Text: c.Value("-B --base --target-branch")})
		c.Reach(policy.Write, startedBy(c, repo, pipeline.Event{Kind: pipeline.Opened, Ref: c.Selected(baseSwitch).Text}))
	case action == "pr merge" && !c.Has("--disable-auto"), action == "pr accept":
		kind = "merge"
		base := ""
		if c.Operand(2) == "" {
			base = c.Selected(baseSwitch).Text
		}
		c.Reach(policy.Write, mergeTargets(c, repo, base))
	case action == "pr review" && c.Has("-a --approve"), action == "pr approve":
		kind = "approve"
	case action == "workflow run":
		workflowRun(c, repo, c.Operand(2), c.Value("-r --ref"), dispatchInputs(c))
	case action == "release create" && !c.Has("-d --draft"), action == "release edit" && c.Value("--draft") == "false":
		c.Reach(policy.Write, startedBy(c, repo, releaseEvents(c, c.Operand(2))...))
	case action == "ci run":
		event := pipeline.Event{Kind: pipeline.Dispatch, Ref: cmp.Or(c.Value("-b --branch"), Repository(c).Branch), Inputs: dispatchInputs(c)}
		c.Reach(policy.Write, startedBy(c, repo, event))
	case action == "ci trigger", action == "ci retry":
		event := pipeline.Event{Kind: pipeline.Play, Name: c.Operand(2), Ref: cmp.Or(c.Value("-b --branch"), Repository(c).Branch)}
		if parse.Number(event.Name) > 0 || event.Name == "" { // an id, which no file holds
			event.Name = pipeline.Unknown
		}
		c.Reach(policy.Write, startedBy(c, repo, event))
	case action == "repo sync":
		kind = "push"
		c.Reach(policy.Write, BranchTargets(c, repo, c.Value("-b --branch")))
	case action == "repo delete":
		kind = "settings"
		c.Reach(policy.Destroy, BranchTargets(c, repo, ""))
	case lexicon.In("secret variable", noun):
		kind = "settings"
		c.Reach(lexicon.GuessChange(verb), c.Stage(c.Flag("-e --env")))
	case noun == "repo" && verb != "fork", lexicon.In("org ruleset ssh-key gpg-key", noun), lexicon.In("enable disable", verb):
		kind = "settings"
	}
	c.OnForge(repo, kind)
}

func ghAPI(c *engine.Call, repo string) {
	fields := c.All("-f -F --field --raw-field")
	body, method := strings.Join(fields, "\n"), c.Value("-X --method")
	if c.Has("--input") {
		body = c.Input(c.Value("--input")).Read()
	}
	if body != "" {
		method = cmp.Or(method, "POST")
	}
	c.SetAction("api")
	endpoint := c.Operand(1)
	if parse.IsURL(endpoint) {
		endpoint = parse.URLPath(endpoint)
	}
	GitHubAPI(
		c,
		strings.ToUpper(cmp.Or(method, "GET")),
		strings.Replace(endpoint, "{owner}/{repo}", cmp.Or(repo, "{owner}/{repo}"), 1),
		body,
	)
}

// GitHubAPI follows a request to GitHub's API. The body is JSON, or gh's name=value lines.
func GitHubAPI(c *engine.Call, method, endpoint, body string) {
	c.Offline()
	field := func(name string) string {
		return cmp.Or(toolconfig.ParseDocument("body.json", body).Get(name).Text(), toolconfig.ParseINI(body).Get("", name))
	}
	endpoint, _, _ = strings.Cut(strings.TrimPrefix(strings.Trim(endpoint, "/"), "api/v3/"), "?")
	parts := append(strings.SplitN(endpoint, "/", 5), "", "", "", "")
	switch {
	case method == "GET" || method == "HEAD", endpoint == "graphql" && !strings.Contains(body, "mutation"):
		return
	case endpoint == "graphql":
		githubMutation(c, body)
		return
	case lexicon.In("markdown gists notifications", parts[0]):
		c.OnForge("", "write")
		return
	case parts[0] != "repos":
		c.OnForge("", "settings")
		return
	}
	repo, resource, rest := ForgeRepository(c, parts[1]+"/"+parts[2]), parts[3], parts[4]
	effect, kind := policy.Write, "write"
	if method == "DELETE" && resource != "contents" || field("force") == "true" {
		effect = policy.Destroy
	}
	switch {
	case resource == "pulls" && strings.HasSuffix(rest, "/merge"), resource == "merges":
		kind = "merge"
		c.Reach(policy.Write, mergeTargets(c, repo, field("base")))
	case resource == "pulls" && strings.Contains(rest, "/reviews") && field("event") == "APPROVE":
		kind = "approve"
	case resource == "git" && strings.HasPrefix(rest, "refs/heads/"):
		kind = "push"
		c.Reach(effect, BranchTargets(c, repo, rest))
	case resource == "contents":
		kind = "push"
		c.Reach(policy.Write, BranchTargets(c, repo, field("branch")))
	case resource == "actions" && strings.HasSuffix(rest, "/dispatches"):
		workflowRun(c, repo, path.Base(path.Dir(rest)), field("ref"), bodyInputs(c, body))
	case resource == "dispatches":
		c.Reach(policy.Write, startedBy(c, repo, pipeline.Event{Kind: pipeline.RepositoryDispatch, Name: field("event_type")}))
	case resource == "releases" && rest == "" && field("draft") != "true":
		c.Reach(policy.Write, startedBy(c, repo, releaseEvents(c, field("tag_name"))...))
	case resource == "deployments":
		c.Reach(policy.Write, c.Stage(engine.Found{Text: field("environment")}))
	case resource == "" && method == "DELETE":
		c.Reach(policy.Destroy, BranchTargets(c, repo, ""))
		fallthrough
	case !lexicon.In("issues pulls releases labels milestones statuses check-runs comments commits git actions", resource),
		strings.HasPrefix(rest, "secrets"), strings.HasPrefix(rest, "permissions"):
		kind = "settings"
	}
	c.OnForge(repo, kind)
}

// bodyInputs gives the inputs of a workflow from a request's JSON, or from gh's fields.
func bodyInputs(c *engine.Call, body string) map[string]string {
	inputs := dispatchInputs(c)
	for name, value := range toolconfig.ParseDocument("body.json", body).Get("inputs").Entries() {
		inputs[name] = value.Text()
	}
	return inputs
}

// githubMutation goes by the names in a GraphQL mutation, whose repository is an id that cannot be told.
func githubMutation(c *engine.Call, body string) {
	has := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(names), func(name string) bool { return strings.Contains(body, name) })
	}
	switch {
	case has("mergePullRequest mergeBranch AutoMerge enqueuePullRequest"):
		c.OnForge("", "merge")
		c.Reach(policy.Write, mergeTargets(c, ForgeRepository(c, ""), ""))
	case has("APPROVE"):
		c.OnForge("", "approve")
	case has("BranchProtectionRule Ruleset eRepository Organization Enterprise Collaborator Environment"):
		c.OnForge("", "settings")
	case has("createCommitOnBranch createRef updateRef deleteRef"):
		c.OnForge("", "push")
	default:
		c.OnForge("", "write")
	}
}
