package kube

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"relaybay/internal/testkit"
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/home"
	"relaybay/pkg/snapshot"
)

func TestContextAndNamespaceAgreeWithKubectl(t *testing.T) {
	kubectl, box := testkit.Need(t, "kubectl"), testkit.WorldFiles(t)
	snap, err := snapshot.InMemory(home.Dir(box.Data), snapshot.Contents{})
	testkit.Must(t, err)
	compared := 0
	for seed := range 60 {
		setting := rapid.Custom(func(t *rapid.T) kubeSetting { return drawKubeSetting(t, box) }).Example(seed)
		env, args := setting.env, setting.args
		cmd := exec.Command(kubectl, append([]string{"config", "view", "--minify", "-o", "json"}, args...)...)
		cmd.Dir, cmd.Env = box.Project, []string{"HOME=" + box.Home, "KUBECONFIG=" + env["KUBECONFIG"], "PATH=/usr/bin:/bin"}
		output, err := cmd.Output()
		if err != nil {
			continue // the context is in none of the files
		}
		var view struct {
			Contexts []struct {
				Name    string
				Context struct{ Namespace string }
			}
			Clusters []struct{ Cluster struct{ Server string } }
		}
		testkit.Must(t, json.Unmarshal(output, &view))

		host := engine.ThisMachine(nil)
		host.Env = func(name string) (string, bool) { return env[name], env[name] != "" }
		_, c := engine.New(snap, &engine.Catalog{}, host, box.Project, "")
		c.Args = c.Parse(flags.Grammar{Valued: kubectlFlags}, args)
		aim := kubectlAim(c)
		_, context := aim.settle(c)
		// `config view` shows the context's own namespace, whatever the flag says.
		want := view.Contexts[0].Name + " " + cmp.Or(c.Value("-n --namespace"), view.Contexts[0].Context.Namespace) + " " + view.Clusters[0].Cluster.Server
		if got := context.Name + " " + aim.Namespace + " " + context.Server; got != want {
			t.Errorf("%v %v: kubectl has %q, the guard %q", env, args, want, got)
		}
		compared++
	}
	if compared < 30 {
		t.Errorf("only %d settings were compared", compared)
	}
}

type kubeSetting struct {
	env  map[string]string
	args []string
}

func drawKubeSetting(t *rapid.T, box *testkit.Sandbox) kubeSetting {
	names := rapid.SampledFrom([]string{"a", "b", "c"})
	files := []string{box.Path("~/.kube/config"), "one.yaml", box.Path("two.yaml")}
	for i, file := range files {
		text := fmt.Sprintf("clusters: [{name: k%d, cluster: {server: 'https://k%d.example'}}]\ncontexts:\n", i, i)
		for _, name := range rapid.SliceOfNDistinct(names, 2, 3, rapid.ID).Draw(t, "contexts") {
			namespace := rapid.SampledFrom([]string{"", "ns-" + name + fmt.Sprint(i)}).Draw(t, "namespace")
			text += fmt.Sprintf("- {name: %s, context: {cluster: k%d, namespace: %q}}\n", name, i, namespace)
		}
		if rapid.IntRange(0, 3).Draw(t, "has current") < 3 {
			text += "current-context: " + names.Draw(t, "current") + "\n"
		}
		box.Write(file, text)
	}
	listed := rapid.SliceOfN(rapid.SampledFrom(append(files, "missing.yaml")), 0, 3).Draw(t, "KUBECONFIG")
	setting := kubeSetting{env: map[string]string{"HOME": box.Home, "KUBECONFIG": strings.Join(listed, ":")}}
	for _, flag := range rapid.SliceOfN(rapid.SampledFrom([]string{
		"--context b", "--context=c", "--kubeconfig one.yaml", "--kubeconfig=two.yaml", "-n x", "-ny", "--namespace=z",
	}), 0, 3).Draw(t, "flags") {
		setting.args = append(setting.args, strings.Fields(flag)...)
	}
	return setting
}
