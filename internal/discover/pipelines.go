package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

var (
	branchTest = lazyPattern(`(?:github\.ref(?:_name)?|CI_COMMIT_(?:BRANCH|REF_NAME))\s*==\s*["']?(?:refs/heads/)?(\$?[\w./-]+)`)
	deployStep = lazyPattern(`(?i)\bdeploy\b|kubectl\b.*\b(apply|set image|rollout)|helm\b.*\bupgrade|` +
		`(terraform|tofu|terragrunt)\b.*\bapply|pulumi up|--prod\b|git push\b.*(heroku|dokku)|\bdb push|update-service|app sync`)
)

// readWorkflow reads a GitHub workflow: what its jobs reach, and which branches set them off.
func (f *finder) readWorkflow(sc scope, text string) {
	doc := toolconfig.ParseDocument(sc.source, text)
	sc.hint = hint{}
	sc = f.inBlock(f.inBlock(sc, path.Base(sc.source)), doc.Get("name").Text())
	push := doc.Get("on", "push")
	pushed := push.Get("branches").Texts()
	everyBranch := slices.Contains(doc.Get("on").Texts(), "push") || push.Exists() && len(pushed) == 0 && !push.Get("tags").Exists()
	if everyBranch {
		pushed = []string{f.defaultBranch()}
	}
	for id, job := range doc.Get("jobs").Entries() {
		at, deploys := f.inJob(sc, id, job)
		t := &tree{finder: f, budget: maxNodes}
		t.visit(at, "env", doc.Get("env"))
		for _, key := range []string{"env", "with", "strategy"} {
			t.visit(at, key, job.Get(key))
		}
		if deploys || job.Get("uses").Exists() && deployStep().MatchString(job.Get("uses").Text()) {
			f.addBranches(at, job.Get("if").Text(), pushed)
		}
		for _, step := range job.Get("steps").Items() {
			in := f.inBlock(at, step.Get("name").Text())
			if at.hint.clue == bySetting && at.hint.stage != "" {
				in.hint = at.hint
			}
			t.visit(in, "", step)
			action := step.Get("run").Text() + step.Get("uses").Text()
			if at.usual == "" { // outside a deploy job, a migration prepares a database for tests
				action = strings.NewReplacer("migrate deploy", "", "prisma db push", "").Replace(action)
			}
			if !deploys && deployStep().MatchString(action) && !isPages(action) {
				if in.hint.stage == "" && len(pushed) == 1 {
					in.hint = hint{f.stageOf(action), byLabel, "a step deploys to " + f.stageOf(action)}
				}
				f.addBranches(in, step.Get("if").Text()+" "+job.Get("if").Text(), pushed)
			}
		}
		f.readSettings(t.settings)
	}
}

func isPages(text string) bool {
	return hasAny(words(text), "docs", "mkdocs") || strings.Contains(text, "-pages")
}

// inJob narrows a scope to a job, and reports whether the job declares an environment that it deploys to.
func (f *finder) inJob(sc scope, id string, job toolconfig.Document) (scope, bool) {
	sc = f.inBlock(f.inBlock(sc, id), job.Get("name").Text())
	environment := cmp.Or(job.Get("environment").Text(), job.Get("environment", "name").Text(), job.Get("with", "environment").Text())
	if environment == "" || isPages(environment) {
		return sc, false
	}
	if !strings.Contains(environment, "$") {
		sc = f.under(sc, environment, bySetting)
		f.addStage(sc, environment)
		f.addSite(sc, job.Get("environment", "url").Text())
	}
	return sc, true
}

// addBranches notes the branches on which a deploy runs: those that its condition names, or else all that set it off.
func (f *finder) addBranches(sc scope, condition string, pushed []string) {
	var named []string
	for _, match := range branchTest().FindAllStringSubmatch(condition, -1) {
		named = append(named, strings.Replace(match[1], "$CI_DEFAULT_BRANCH", f.defaultBranch(), 1))
	}
	if len(named) > 0 && len(pushed) > 0 {
		pushed = named
	} else if strings.Contains(condition, "refs/tags") || strings.Contains(condition, "== 'workflow_dispatch'") {
		return
	}
	for _, branch := range pushed {
		at := sc
		at.usual = ""
		if at.hint.stage == "test" && at.hint.clue == byLabel {
			at.hint = hint{} // as in "Test and deploy"
		}
		if at.hint.stage != "" {
			at.hint = hint{at.hint.stage, bySetting, "a push deploys to " + at.hint.stage}
		} else if isOneOf(branch, "main", "master", "trunk", "release") {
			at.usual = "a push deploys, and names no other stage"
		}
		f.addBranch(at, f.origin(), branch)
	}
}

func (f *finder) readGitLabCI(sc scope, text string) {
	for id, job := range toolconfig.ParseDocument(sc.source, text).Entries() {
		at, deploys := f.inJob(sc, id, job)
		if id == "variables" {
			f.readTree(at, job)
			continue
		}
		t := &tree{finder: f, budget: maxNodes}
		for _, key := range []string{"variables", "before_script", "script"} {
			t.visit(at, key, job.Get(key))
		}
		f.readSettings(t.settings)
		if !deploys && job.Get("stage").Text() != "deploy" || job.Get("when").Text() == "manual" {
			continue
		}
		only := slices.DeleteFunc(slices.Concat(job.Get("only").Texts(), job.Get("only", "refs").Texts()), func(ref string) bool {
			return isOneOf(ref, "tags", "branches", "merge_requests", "schedules", "web")
		})
		f.addBranches(at, "", only)
		for _, rule := range job.Get("rules").Items() {
			condition := rule.Get("if").Text()
			if branchTest().MatchString(condition) && !hasAny(rule.Get("when").Texts(), "manual", "never") {
				f.addBranches(at, condition, []string{f.defaultBranch()})
			}
		}
	}
}
