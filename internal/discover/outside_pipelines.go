package discover

import (
	"path"
	"slices"
	"strings"
)

// A push may also deploy through a service whose trigger is set up outside the repository, or by its infrastructure code.

// triggerMarks stand in infrastructure code that has a cloud's pipeline follow a branch.
const triggerMarks = `CodeStarConnectionsSourceAction GitHubSourceAction CodePipelineSource. "aws_codepipeline" AWS::CodePipeline::Pipeline
	"google_cloudbuild_trigger" "aws_amplify_branch"`

// noteOutsideTrigger takes the default branch to deploy where a file shows such a service. Which branch it follows is seldom plain to read.
func (f *finder) noteOutsideTrigger(name, text string) {
	isCloudBuild := path.Dir(name) == "." && strings.HasPrefix(name, "cloudbuild.y") && strings.Contains(text, "deploy")
	if isCloudBuild || slices.ContainsFunc(strings.Fields(triggerMarks), func(mark string) bool { return strings.Contains(text, mark) }) {
		sc := f.scopeOfFile(name)
		followsTags := strings.Contains(text, " tag ") && !strings.Contains(strings.ToLower(text), "branch") && !isCloudBuild
		if path.Ext(name) != ".md" && !followsTags && isOneOf(sc.hint.stage, "", Production) {
			sc.hint = hint{Production, bySetting, "a cloud's pipeline follows the repository"}
			f.addBranch(sc, f.origin(), f.defaultBranch())
		}
	}
}

var (
	liveBranchInProse = lazyPattern("[bB]ranch\\w* `(prod|production)`|`(prod|production)` branch")
	sentenceEnd       = lazyPattern(`[.!?;](?:\s|$)`)
	branchInProse     = lazyPattern("(?i)\\b(?:merg|push|commit|land|chang)\\w*[^.]{0,50}?\\b(?:to|into|on|in) (?:the )?[`*\"']*" + mainBranches +
		"\\b|\\b" + mainBranches + "[`*\"']* (?:branch )?(?:is|are|gets|will be|auto)")
)

const mainBranches = "(main|master|trunk|release)"

// readDeployingBranch reads a sentence such as "Each merge to main is deployed automatically". The service that does it is set up elsewhere.
func (f *finder) readDeployingBranch(sc scope, line string) {
	if match := liveBranchInProse().FindStringSubmatch(line); match != nil {
		f.addBranch(scope{source: sc.source, hint: hint{Production, byLabel, "the docs name that branch"}}, f.origin(), match[1]+match[2])
	}
	if line = strings.NewReplacer("release it to", "deploy it to", "released to", "deployed to").Replace(line); !strings.Contains(line, "eploy") {
		return
	}
	for _, sentence := range sentenceEnd().Split(line, -1) {
		all, match := words(sentence), branchInProse().FindStringSubmatch(sentence)
		if match == nil || !hasAny(all, "deploy", "deploys", "deployed", "deployment", "deployments") ||
			hasAny(all, "not", "no", "never", "manual", "manually", "docs", "documentation", "storybook", "fork", "your") ||
			!hasAny(all, "automatically", "automatic", "auto", "trigger", "triggers", "continuous", "continuously", "every", "each", "production") {
			continue
		}
		at := scope{source: sc.source, usual: "the docs say that a push deploys, and name no other stage"}
		f.addBranch(f.under(at, sentence, byLabel), f.origin(), strings.ToLower(match[1]+match[2]))
	}
}
