package toolconfig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
)

// output runs a real program in dir, which is also its home.
func output(t *testing.T, dir string, env []string, words ...string) string {
	t.Helper()
	command := exec.Command(testkit.Need(t, words[0]), words[1:]...)
	command.Dir, command.Env = dir, append(env, "HOME="+dir, "PATH="+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1")
	text, err := command.Output()
	if err != nil {
		t.Fatalf("%v: %v", words, err)
	}
	return strings.TrimSpace(string(text))
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	return filepath.Join(dir, name)
}

func TestGitAgreesWithTheRealProgram(t *testing.T) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	testkit.Must(t, err)
	git := func(line string) string { return output(t, home, nil, strings.Fields("git "+line)...) }
	write(t, home, ".gitconfig", "[user]\nname = a\nemail = a@example.com\n[includeIf \"gitdir:~/main/\"]\n\tpath = more\n")
	write(t, home, "more", "[URL \"git@live:\"] insteadOf = short: ; c\n[url \"ssh://push/\"]\n\tpushInsteadOf = \"https://pull/\"\n")
	for _, line := range []string{"init -b main main", "-C main commit --allow-empty -m a", "-C main branch packed", "-C main pack-refs --all",
		"-C main worktree add -b fix/a ../tree", "-C main remote add origin short:a.git", "-C main remote add Up.stream https://pull/b",
		"-C main remote add two https://pull/c", "-C main remote set-url --push two https://pull/d", "-C main remote set-url --add --push two short:e"} {
		git(line)
	}
	repo := FindRepository(Disk, filepath.Join(home, "tree", "below"))
	repo.LoadUserConfig(Disk, environment("HOME="+home))
	expect(t, []any{repo.Root, repo.MainRoot, repo.Branch, repo.Branches(Disk), repo.Config.Remotes()},
		fmt.Sprintf("[%s/tree %[1]s/main fix/a [fix/a main packed] [origin Up.stream two]]", home))
	for _, remote := range repo.Config.Remotes() {
		expect(t, strings.Join(repo.PushURLs(remote), "\n"), git("-C tree remote get-url --push --all "+remote))
	}
	submodule := FindRepository(Files{"/a/b/.git": "gitdir: ../.git/modules/b\n", "/a/.git/modules/b/HEAD": "0123\n"}, "/a/b")
	expect(t, []any{submodule.MainRoot, submodule.Branch, FindRepository(Files{}, "/a")}, "[/a/b  <nil>]")
}

func TestSSHAgreesWithTheRealProgram(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	lines := rapid.SliceOfN(rapid.SampledFrom([]string{
		"Host web", "Host *", "host db web", "Host w* !web2", "Host *.example", "Host=\"db\"", "Host we? # db", "",
		"Match host web,db", "Match host *.example", "Match originalhost web2", "Match user admin", "Match all", "Match final",
		"Match !host db user deploy", "Match final host live.example",
		"HostName live.example", "  hostname=%h.Example", "HostName \"10.0.0.1\" # c", "User admin", "\tUser = deploy", "Port 2222", "Port=23",
		"ProxyJump jump", "ProxyJump none", "RemoteCommand uptime -p",
	}), 4, 14)
	for seed := range 150 {
		write(t, dir, "a.conf", strings.Join(lines.Example(3*seed), "\n"))
		text := strings.Join(lines.Example(3*seed+1), "\n") + "\nInclude " + dir + "/*.conf\n" + strings.Join(lines.Example(3*seed+2), "\n")
		path, alias := write(t, dir, "config", text), []string{"web", "web2", "db", "admin@web", "x.example"}[seed%5]
		settings := map[string]string{}
		// -G prints the settings and connects to nothing.
		for line := range strings.Lines(output(t, dir, nil, "ssh", "-G", "-F", path, alias)) {
			key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
			settings[key] = value
		}
		host := LoadSSHConfig(Disk, dir, path).Resolve(alias)
		if host.User == "" {
			settings["user"] = ""
		}
		got := fmt.Sprint([]any{host.HostName, host.User, host.Port, host.ProxyJump, host.RemoteCommand})
		if want := fmt.Sprint([]string{settings["hostname"], settings["user"], settings["port"], settings["proxyjump"], settings["remotecommand"]}); got != want {
			t.Errorf("seed %d, %s: got %s, want %s\n%s\n-- a.conf\n%s", seed, alias, got, want, text, strings.Join(lines.Example(3*seed), "\n"))
		}
	}
}

func TestSSHAliasesAndForwards(t *testing.T) {
	config := LoadSSHConfig(Files{"/h/.ssh/config": "Include d/* config\nHost b *.x !c a\n", "/h/.ssh/d/1": "Host a\nLocalForward 1 db:2\n"}, "/h", "")
	expect(t, []any{config.Aliases(), config.Resolve("a").LocalForwards, config.Resolve("b").LocalForwards}, "[[a b] [1:db:2] []]")
}

func TestKubeconfigAgreesWithTheRealProgram(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	names := rapid.SliceOfNDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 3, rapid.ID)
	file := rapid.Custom(func(t *rapid.T) string {
		text := "apiVersion: v1\nkind: Config\ncurrent-context: " + rapid.SampledFrom([]string{`""`, "a", "b"}).Draw(t, "current") + "\nclusters:\n"
		for _, name := range names.Draw(t, "clusters") {
			text += fmt.Sprintf("- cluster:\n    certificate-authority-data: %s\n    server: https://127.0.0.1:%d\n  name: %s\n",
				strings.Repeat("QUFB", 30), rapid.IntRange(1, 999).Draw(t, "port"), name)
		}
		text += "contexts:\n"
		for _, name := range names.Draw(t, "contexts") {
			text += fmt.Sprintf("- {name: %s, context: {cluster: %s, namespace: n%d}}\n", name,
				rapid.SampledFrom([]string{"a", "b"}).Draw(t, "cluster"), rapid.IntRange(0, 999).Draw(t, "namespace"))
		}
		return text
	})
	last := write(t, dir, "last", `{"current-context": "b", "clusters": [{"name": "a", "cluster": {"server": "https://127.0.0.1:1"}},
		{"name": "b", "cluster": {"server": "https://127.0.0.1:2"}}],
		"contexts": [{"name": "a", "context": {"cluster": "b"}}, {"name": "b", "context": {"cluster": "a"}}]}`)
	for seed := range 20 {
		paths := []string{write(t, dir, "1", file.Example(2*seed)), "", dir + "/missing", write(t, dir, "2", file.Example(2*seed+1)), last}
		variable := "KUBECONFIG=" + strings.Join(paths, string(os.PathListSeparator))
		config := LoadKubeconfig(Disk, KubeconfigPaths("", environment(variable)))
		context, _ := config.Context(config.Current)
		expect(t, strings.TrimSpace(context.Name+" "+context.Server+" "+context.Namespace), output(t, dir, []string{variable},
			"kubectl", "config", "view", "--minify", "-o", "jsonpath={.current-context} {.clusters[0].cluster.server} {.contexts[0].context.namespace}"))
	}
}
