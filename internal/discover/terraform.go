package discover

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"relaybay/pkg/toolconfig"
)

var (
	terraformBackend  = lazyPattern(`(?s)\b(?:backend\s+"\w+"|cloud)\s*\{([^}]*)`)
	terraformResource = lazyPattern(`^resource\s+"(\w+)"`)
	terraformProvider = lazyPattern(`(?m)^provider\s+"(\w+)"`)
	quotedText        = lazyPattern(`"([^"$]+)"`)
)

// readTerraform reads a file of Terraform, OpenTofu or Terragrunt.
func (f *finder) readTerraform(sc scope, text string) {
	folder := path.Dir(sc.source)
	if hasAny(strings.Split(folder, "/"), "modules") {
		return // a module serves every environment
	}
	if extension := path.Ext(sc.source); extension == ".tfvars" {
		f.addStage(sc, strings.TrimSuffix(strings.TrimSuffix(path.Base(sc.source), extension), ".auto"))
		f.addStagedPath(sc)
	} else if f.stageOf(folder) != "" && !isAboutTests(folder) {
		f.addStagedPath(sc)
	}
	if backend := terraformBackend().FindStringSubmatch(text); backend != nil && f.stageOf(folder) == "" {
		sc = f.readBackend(sc, folder, backend[1])
	} else if provider := firstGroup(terraformProvider(), text); provider != "" && f.stageOf(folder) == "" && !isAboutTests(folder) &&
		!hasAny(words(folder), Local) && !isOneOf(provider, "docker", "kind", "libvirt", "local", "null", "random", "tls") && !strings.Contains(text, "localhost") {
		f.readBackend(sc, folder, "") // only a root configures a provider, wherever it keeps its state
	}
	f.readWorkspaces(sc, folder)
	var all []setting
	block, resource, provider := "", "", ""
	for line := range strings.Lines(text) {
		if names := quotedText().FindAllStringSubmatch(line, -1); len(names) > 0 && strings.HasSuffix(strings.TrimSpace(line), "{") {
			block = names[len(names)-1][1]
			f.hasOtherStage = f.hasOtherStage || f.stageOf(block) == Staging
			f.uses[strings.Replace(block, "google", "gcp", 1)] = true
			f.uses[sortKubectl] = f.uses[sortKubectl] || hasAny(words(line), "eks", "gke", "kubernetes", "helm")
		}
		if strings.HasSuffix(strings.TrimSpace(line), "{") { // a name in an inner block is not the resource's
			resource = firstGroup(terraformResource(), line)
			provider = cmp.Or(strings.Split(resource, "_")[0], provider)
		}
		for _, s := range f.assignments(sc, line) {
			if s.name == "name" && resource != "" {
				s.name, resource = resource+"_name", ""
			}
			if s.name == "default" || block == "google" && s.name == "project" { // a variable's default stands for the variable
				s.name = strings.TrimSuffix(block+"_"+s.name, "_default")
			}
			if provider == "google" && isOneOf(s.name, "bucket", "project") {
				s.name, s.value = "google_"+s.name, strings.TrimPrefix(s.value, "b/")
			}
			if !isComment(line) && strings.Contains(line, `"`+s.value+`"`) && s.name != "source" {
				all = append(all, s)
			}
		}
	}
	f.readSettings(all)
}

// readBackend handles a root whose folder names no stage. Its state may; and a lone root with one state is normally live.
func (f *finder) readBackend(sc scope, folder, backend string) scope {
	entries, _ := os.ReadDir(filepath.Join(f.Root, folder))
	for _, entry := range entries {
		inner, _ := os.ReadDir(filepath.Join(f.Root, folder, entry.Name()))
		if slices.ContainsFunc(append(inner, entry), func(file os.DirEntry) bool {
			return f.stageOf(file.Name()) != "" && (strings.Contains(file.Name(), ".tfvars") || path.Ext(file.Name()) == ".tfbackend")
		}) {
			return sc // a var file picks the environment
		}
	}
	if strings.Contains(backend, "${") || exists(f.Root, folder, ".terraform", "environment") || f.mentionsWorkspaces(folder) {
		return sc
	}
	for _, match := range quotedText().FindAllStringSubmatch(backend, -1) {
		sc = f.under(sc, match[1], bySetting)
	}
	if f.isTestStageBesideLive(folder) {
		sc.hint = hint{Test, byName, "it lies beside production's folder"}
		f.addPath(sc, folder)
		return sc
	}
	root := sc
	root.usual = "it has one state, and names no other stage"
	f.addPath(root, folder)
	return sc
}

// isTestStageBesideLive knows the names that mean a stage only in a row of stages: elsewhere an integration is one with some vendor.
func (f *finder) isTestStageBesideLive(folder string) bool {
	if !isOneOf(strings.ToLower(path.Base(folder)), "integration", "int", "sit", "perf", "performance", "load", "loadtest", "nft") {
		return false
	}
	siblings, _ := os.ReadDir(filepath.Join(f.Root, path.Dir(folder)))
	return slices.ContainsFunc(siblings, func(sibling os.DirEntry) bool {
		return sibling.IsDir() && isStageName(sibling.Name()) && f.stageOf(sibling.Name()) == Production
	})
}

func (f *finder) mentionsWorkspaces(folder string) bool {
	entries, _ := os.ReadDir(filepath.Join(f.Root, folder))
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool {
		if path.Ext(entry.Name()) != ".tf" {
			return false
		}
		text, _ := disk.ReadFile(filepath.Join(f.Root, folder, entry.Name()))
		return strings.Contains(text, "terraform.workspace") || strings.Contains(text, "workspace_key_prefix")
	})
}

func (f *finder) readWorkspaces(sc scope, folder string) {
	selected, _ := disk.ReadFile(filepath.Join(f.Root, folder, ".terraform", "environment"))
	f.addStage(sc, strings.TrimSpace(selected))
	workspaces, _ := os.ReadDir(filepath.Join(f.Root, folder, "terraform.tfstate.d"))
	for _, workspace := range workspaces {
		f.addStage(sc, workspace.Name())
	}
}

// readLocalState takes a root that keeps its state beside it as readBackend does one with a remote state.
func (f *finder) readLocalState(sc scope, text string) {
	folder := path.Dir(sc.source)
	if f.stageOf(folder) == "" && len(toolconfig.ParseDocument("state.json", text).Get("resources").Items()) > 0 {
		f.readBackend(sc, folder, "")
	}
}
