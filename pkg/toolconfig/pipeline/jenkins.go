package pipeline

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

// A Jenkinsfile is a Groovy program. What is read of it is its stages, their conditions, variables and shell steps.
const (
	jenkinsStage     = `\bstage\s*\(\s*["']([^"'\n]*)["']\s*\)\s*\{`
	jenkinsShell     = `(?s)\bsh\b\s*\(?\s*(?:script:\s*)?(?:'{3}(.*?)'{3}|"{3}(.*?)"{3}|'([^'\n]*)'|"([^"\n]*)")`
	jenkinsVariable  = `(?m)^\s*([A-Z][A-Z0-9_]*)\s*=\s*["']([^"'$\n]*)["']`
	jenkinsRef       = `\b(branch|tag|BRANCH_NAME\s*==)[\s(]*(?:pattern:\s*)?["']([^"'\n]+)["']|\b(buildingTag|changeRequest|triggeredBy)\b`
	jenkinsCondition = `\bwhen\s*\{|\bif\s*\(.*BRANCH_NAME.*\{`
	jenkinsWaits     = `(?m)^\s*input\b`
)

// jenkinsJobs gives each stage that an event reaches as a job. One without a condition is taken to run for the default branch,
// since which branches Jenkins builds is set on its server. A stage that waits for a person ends the run.
func jenkinsJobs(file serviceFile, event Event) (jobs []Job) {
	starts := regexp.MustCompile(jenkinsStage).FindAllStringSubmatchIndex(file.text, maxJobs)
	if len(starts) == 0 {
		return nil
	}
	branch, tag := event.branchAndTag()
	shared := append(jenkinsVariables(file.text[:starts[0][0]]),
		toolconfig.Variable{Name: "BRANCH_NAME", Value: cmp.Or(branch, tag)}, toolconfig.Variable{Name: "TAG_NAME", Value: tag})
	skippedUntil := 0
	for i, start := range starts {
		end := start[1] + blockLength(file.text[start[1]:])
		own := file.text[start[1]:end]
		if i+1 < len(starts) && starts[i+1][0] < end { // it holds stages, which follow
			own = file.text[start[1]:starts[i+1][0]]
		}
		allows, hasCondition := jenkinsAllows(own, event)
		if start[0] < skippedUntil || hasCondition && !allows {
			skippedUntil = max(skippedUntil, end)
			continue
		}
		if regexp.MustCompile(jenkinsWaits).MatchString(own) {
			break
		}
		if name := file.text[start[2]:start[3]]; hasCondition || event.Kind == Push && branch == event.DefaultBranch {
			job := Job{ID: name, Labels: []string{name}}
			for _, script := range JenkinsScripts(own) {
				job.Steps = append(job.Steps, Step{Run: script, Env: slices.Concat(shared, jenkinsVariables(own))})
			}
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// JenkinsScripts gives the shell steps in a Jenkinsfile, or in a part of one.
func JenkinsScripts(text string) (scripts []string) {
	for _, step := range regexp.MustCompile(jenkinsShell).FindAllStringSubmatch(text, maxSteps) {
		scripts = append(scripts, strings.NewReplacer("${env.", "${", "${params.", "${").Replace(strings.Join(step[1:], "")))
	}
	return scripts
}

func jenkinsVariables(text string) (variables []toolconfig.Variable) {
	for _, match := range regexp.MustCompile(jenkinsVariable).FindAllStringSubmatch(text, -1) {
		variables = append(variables, toolconfig.Variable{Name: match[1], Value: match[2]})
	}
	return variables
}

// blockLength gives how far it is to the brace that closes a block.
func blockLength(text string) int {
	depth := 1
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return len(text)
}

// jenkinsAllows applies a stage's condition on branches and tags, of which any one has to match.
func jenkinsAllows(stage string, event Event) (allows, hasCondition bool) {
	at := regexp.MustCompile(jenkinsCondition).FindStringIndex(stage)
	if at == nil {
		return false, false
	}
	condition := stage[at[0]:at[1]]
	if strings.HasPrefix(condition, "when") {
		condition = stage[at[1] : at[1]+blockLength(stage[at[1]:])]
	}
	refs := regexp.MustCompile(jenkinsRef).FindAllStringSubmatch(condition, -1)
	matches := slices.ContainsFunc(refs, func(ref []string) bool {
		isNamed := !isKnown(event.Ref) || matchesFilter(ref[2], event.Ref) || strings.Contains(condition, "REGEXP") && matchesSlashed("/^"+ref[2]+"$/", event.Ref)
		return ref[3] == "buildingTag" && event.Kind == Tag || ref[3] == "" && isNamed && (ref[1] == "tag") == (event.Kind == Tag)
	})
	return matches != strings.HasPrefix(strings.TrimSpace(condition), "not"), len(refs) > 0
}

func jenkinsBranches(text string) (names []string) {
	if !strings.Contains(text, "stage(") {
		return nil
	}
	for _, ref := range regexp.MustCompile(jenkinsRef).FindAllStringSubmatch(text, -1) {
		if ref[1] != "tag" {
			names = append(names, ref[2])
		}
	}
	return names
}
