package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/config"
	"relaybay/pkg/textfile"
)

// Limits of the search. It goes level by level, so what it gives up is what lies deepest.
const (
	maxDepth    = 8
	maxEntries  = 200_000
	maxFileSize = 1 << 20
)

// walk hands each file of a project to visit, by its path from root. It says where it gave up, if it did.
func walk(root string, visit func(name string)) (skipped []string) {
	folders, entries := []string{"."}, 0
	for ; len(folders) > 0; folders = folders[1:] {
		if entries > maxEntries {
			return []string{fmt.Sprintf("the search stopped after %d files, at %s", maxEntries, folders[0])}
		}
		list, _ := os.ReadDir(filepath.Join(root, folders[0]))
		entries += len(list)
		for _, entry := range list {
			name := path.Join(folders[0], entry.Name())
			if !entry.IsDir() {
				visit(name)
			} else if strings.Count(name, "/") < maxDepth && !isIgnored(name) && !exists(root, name, ".git") {
				folders = append(folders, name)
			}
		}
	}
	return nil
}

func exists(parts ...string) bool {
	_, err := os.Stat(filepath.Join(parts...))
	return err == nil
}

// isIgnored reports whether a folder holds other people's code, build output, or addresses that are only examples.
func isIgnored(folder string) bool {
	switch name := path.Base(folder); name {
	case "node_modules", "vendor", "venv", "site-packages", "__pycache__", "dist", "target", "out", "tmp", "coverage", "_build", "deps",
		"Pods", "testdata", "fixtures", "__fixtures__", "__tests__", "__mocks__", "cassettes", "tests", "spec", "e2e", "examples",
		"example", "locales", "i18n", "public", "static", "third_party", "content", "_posts", "translations":
		return true
	case "test":
		return !hasAny(words(path.Base(path.Dir(folder))), "env", "envs", "environments", "overlays", "stages", "terraform", "infra")
	case ".github", ".gitlab", ".circleci", ".vercel", ".netlify", ".temp", ".kamal", ".elasticbeanstalk", ".deploy", ".k8s", ".helm",
		".envs", ".env", ".infra", ".ci", ".nais", ".do", ".platform", ".buildkite", ".kube", ".ddev", ".upsun":
		return false
	default:
		return name[0] == '.' && !strings.Contains(name, "deploy")
	}
}

// mayBeScript reports whether a file lies among scripts, or is named as one that deploys.
func mayBeScript(name string) bool {
	return isOneOf(path.Base(path.Dir(name)), "bin", "script", "scripts", "deploy", "deployment", "ops", "hack", "ci") ||
		path.Ext(name) == "" && (hasAny(words(name), "deploy", "release") || hasAny(strings.Split(name, "/"), "bin", "script", "scripts"))
}

// isPlainSettings reports whether a file of code near the top is named as one that holds settings for every stage.
func isPlainSettings(name string) bool {
	stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
	return strings.Count(name, "/") < 4 && !isAboutTests(name) &&
		(isOneOf(stem, "config", "settings", "app_config", "constants", "runtime") || isOneOf(stem, "base", "common") && hasAny(words(name), "settings"))
}

type reader func(sc scope, text string)

// readerFor picks how a file is read, by its name. It gives nil for a file that says nothing of environments.
func (f *finder) readerFor(name string) reader {
	base, extension := strings.ToLower(path.Base(name)), strings.ToLower(path.Ext(name))
	folders := strings.Split(path.Dir(name), "/")
	is := func(extensions ...string) bool { return slices.Contains(extensions, extension) }
	isSettings := f.stageOf(name) != "" && hasAny(words(name), "config", "conf", "settings", "environments", "environment", "appsettings")
	if platform := f.platformReader(name); platform != nil {
		return platform
	}
	switch {
	case folders[0] == "data" && f.stageOf(name) == "": // an application's content, unless it is Puppet's for a stage
		return nil
	case base == config.FileName || hasAny(words(base), "lock", "openapi", "swagger", "changelog"):
		return nil
	case isDotenv(name):
		return f.readDotenv
	case is(".tf", ".tfvars", ".hcl", ".tfbackend"):
		return f.readTerraform
	case is(".yml", ".yaml", ".toml"),
		is(".json") && (isSettings || hasAny(folders, "config") || base == "cdk.json" || base == "appsettings.json"),
		is(".json") && (isOneOf(f.stageOf(name), Production, Staging) || hasAny(words(name), "ecs", "taskdef", "definition")):
		return f.readDocument
	case is(".tmpl", ".tpl", ".j2") && hasAny(words(name), "kubernetes", "k8s", "kube", "manifests"):
		return f.readDocument
	case is(".sh", ".bash", ".zsh", ".mk", ".just", ".ps1"),
		isOneOf(base, "makefile", "gnumakefile", "justfile", ".justfile", "procfile", "tiltfile"),
		is("") && mayBeScript(name):
		return f.readScript
	case isTaskCode(name):
		return f.readTaskCode
	case is(".properties", ".ini"), isSettings && is(".rb", ".py", ".js", ".ts", ".exs", ".php"),
		is(".js", ".cjs", ".ts") && (hasAny(words(base), "knexfile") || folders[len(folders)-1] == "config"):
		return f.readAssignments
	case is(".rb", ".py", ".js", ".ts", ".exs", ".php") && isPlainSettings(name):
		return f.readStagedAssignments
	case is(".nix"), is(".ts", ".py") && hasAny(words(name), "cdk", "infra", "infrastructure", "pipeline"):
		return func(scope, string) {} // only what it mentions counts
	case is(".md") && len(folders) < 3:
		return f.readProse
	}
	return nil
}

func (f *finder) readFile(name string) {
	read := f.readerFor(name)
	f.notePlatform(name)
	if endsLikeCountry(name) {
		f.filesLikeHosts[strings.ToLower(path.Base(name))] = true
	}
	if read == nil {
		f.unread = append(f.unread, name)
		return
	}
	text, err := textfile.Read(filepath.Join(f.Root, name), maxFileSize)
	if errors.Is(err, fs.ErrPermission) {
		f.skips = append(f.skips, name+" may not be read")
	}
	if err != nil || strings.ContainsRune(text, 0) {
		return
	}
	f.noteMentions(name, text)
	f.noteOutsideTrigger(name, text)
	read(f.scopeOfFile(name), text)
}

func (f *finder) scopeOfFile(name string) scope {
	sc := scope{source: name}
	for part := range strings.SplitSeq(asDotenv(name), "/") {
		// Terragrunt keeps every environment under a folder called live, so the innermost name counts.
		if stage := f.stageOf(part); stage != "" && !isLiveBelowStage(part, sc.hint.stage) {
			sc.hint = hint{stage: stage, clue: bySetting} // the file's name is reason enough
		}
	}
	if above, _, found := strings.Cut("/"+name, "/local/"); found && sc.hint.stage == "" {
		sc.inLocalStage = f.holdsStages(above)
	}
	if !isOneOf(sc.hint.stage, Production, Staging) && isAboutTests(name) || sc.hint.stage == Test && isDotenv(name) {
		sc.hint = hint{Test, byTest, "used by tests"}
	}
	return sc
}

// addStagedPath notes the folder, or else the file, whose name gives a file of deploy configuration its environment.
func (f *finder) addStagedPath(sc scope) {
	parts := strings.Split(sc.source, "/")
	for i, part := range slices.Backward(parts) {
		if f.stageOf(part) == "" || isLiveBelowStage(part, f.stageOf(path.Join(parts[:i]...))) {
			continue
		}
		if i < len(parts)-1 && part == "live" && f.holdsStages(path.Join(parts[:i+1]...)) {
			return
		}
		f.addPath(sc, path.Join(parts[:i+1]...))
		for _, word := range words(part) {
			if stageOfWord(word) != "" {
				f.stageWords = merge(f.stageWords, []string{word})
			}
		}
		if i < len(parts)-1 && !hasAny(words(part), Local) {
			f.addStage(sc, part)
		}
		return
	}
}

// isLiveBelowStage tells a name such as staging/ingress-live.yaml, where the word is about something else than the stage.
func isLiveBelowStage(name, stageAbove string) bool {
	return stageAbove != "" && hasAny(words(name), "live") && len(words(name)) > 2
}

func (f *finder) holdsStages(folder string) bool {
	entries, _ := os.ReadDir(filepath.Join(f.Root, folder))
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.IsDir() && f.stageOf(entry.Name()) != "" })
}
