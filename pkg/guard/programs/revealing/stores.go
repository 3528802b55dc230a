package revealing

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/reveal"
	"relaybay/pkg/toolconfig"
)

var readsSecrets = engine.Found{Before: "reads the secrets of "}

// namedInStore gives whose secrets a store is asked for: those at a path that the map names, or in a set, folder or
// file that is called after a live environment. An address on a map says more than either.
func namedInStore(c *engine.Call) []engine.Target {
	words := c.Words()
	if mount := c.Value("-mount"); mount != "" {
		words = append(words, path.Join(mount, c.Operand(len(c.Operands)-1)))
	}
	words = append(words, c.Variable("DOPPLER_CONFIG RAILS_ENV PULUMI_STACK").Text)
	var targets []engine.Target
	for _, word := range words {
		if word == "" || bash.HasHole(word) {
			continue
		}
		if listed := c.Map().SecretInVault(word); len(listed) > 0 {
			return engine.Found{Before: "reads ", After: ", where that environment's secret lives"}.Targets(listed)
		}
		if !parse.IsURL(word) || strings.HasPrefix(word, "op://") {
			live, _ := c.Map().LiveByName(word)
			targets = append(targets, readsSecrets.Targets(live)...)
		}
	}
	return targets
}

// asksForSecrets tells `kubectl get secrets,pods` and `kubectl get secret/db` from a get of other kinds.
func asksForSecrets(c *engine.Call) bool {
	if c.Operand(0) != "get" && c.Operand(0) != "extract" {
		return true
	}
	for i, operand := range c.From(1) {
		kinds, _, named := strings.Cut(strings.ToLower(operand), "/")
		for kind := range strings.SplitSeq(kinds, ",") {
			if (i == 0 || named) && lexicon.In("secret secrets secrets.v1 secret.v1", strings.TrimSuffix(kind, ".")) {
				return true
			}
		}
	}
	return false
}

// dopplerConfig falls back on the set that the project's doppler.yaml selects.
func dopplerConfig(c *engine.Call) []engine.Target {
	if c.Value("-c --config -e --env") != "" || c.Env.Get("DOPPLER_CONFIG") != "" {
		return namedInStore(c)
	}
	live, _ := c.Map().LiveByName(c.InFile("doppler.yaml", "setup.config").Text)
	return readsSecrets.Targets(live)
}

func asksDokkuForSecret(c *engine.Call) bool {
	return c.Operand(0) != "config:get" || !reveal.IsSetting(c.Operand(len(c.Operands)-1))
}

// asksForSecretProperty is false where Upsun is asked for one setting of a service, such as database.0.host.
func asksForSecretProperty(c *engine.Call) bool {
	return !slices.ContainsFunc(c.Flags, func(flag flags.Flag) bool {
		return lexicon.In("-P --property", flag.Name) && reveal.IsSetting(path.Ext(flag.Value+flag.Next))
	})
}

// printsRemoteSecretFile reports whether a file of secrets in a bucket or on another machine is copied to the output.
func printsRemoteSecretFile(c *engine.Call) bool {
	prints := c.Operand(0) == "cat" || c.Operand(1) == "cat" || slices.ContainsFunc(c.From(1), flags.IsOutputStream)
	return prints && slices.ContainsFunc(c.Operands, func(operand string) bool {
		_, file, isRemote := parse.RemotePath(operand)
		return isRemote && reveal.IsSecretFile(file)
	})
}

func showsServiceVariables(c *engine.Call) bool {
	return c.Operand(0) == "show-environment" || strings.Contains(strings.Join(c.All("-p --property"), ","), "Environment")
}

func awsProfile(c *engine.Call) []engine.Target {
	return c.Cloud("aws", engine.First(c.Flag("--profile"), c.Variable("AWS_PROFILE")))
}

func linkedSupabase(c *engine.Call) []engine.Target {
	return c.Cloud("supabase", engine.First(c.Flag("--project-ref"), c.InFile("supabase/.temp/project-ref", "")))
}

// response gives the secrets in the answer from a path at which servers keep them, and in a request that curl -v repeats.
func response(c *engine.Call) bash.Stream {
	marks := ""
	for _, word := range c.Argv[1:] {
		if !parse.IsURL(word) || !isSecretPath(parse.URLPath(word)) || c.Has("-I --head") {
			continue
		}
		secret := engine.SecretOf(c, c.Address(c.Given(word), 0))
		if file := downloadedTo(c, word); file == "" || flags.IsOutputStream(file) {
			marks += secret
		} else if secret != "" && file != "/dev/null" {
			c.Replace(c.Path(file), bash.Text(secret), false)
		}
	}
	if c.Name == "curl" && c.Has("-v --verbose") {
		return bash.Text(strings.Join(c.All("-H --header"), "\n") + marks)
	}
	return bash.Text(marks)
}

// downloadedTo gives the file in which the answer from an address is saved, if any.
func downloadedTo(c *engine.Call, url string) string {
	remoteName := path.Join(c.Value("-P --directory-prefix --output-dir"), path.Base(parse.URLPath(url)))
	switch {
	case c.Name == "wget":
		return cmp.Or(c.Value("-O --output-document"), remoteName)
	case c.Has("-O"):
		return remoteName
	}
	return c.Value("-o --output")
}

// isSecretPath knows Vault's key-value engine, Kubernetes' secrets, Spring's actuator and a .env file that is served.
func isSecretPath(urlPath string) bool {
	parts := strings.Split(urlPath, "/")
	inVault := len(parts) > 2 && parts[0] == "v1" && (parts[2] == "data" || parts[2] == "creds") && lexicon.In("secret secrets kv database", parts[1])
	inCluster := strings.HasPrefix(urlPath, "api/v1/") && slices.Contains(parts, "secrets")
	return inVault || inCluster || urlPath == "actuator/env" || parse.IsDotenvName(urlPath)
}

func kubeconfig(c *engine.Call) bash.Stream {
	var files []bash.Stream
	for _, file := range toolconfig.KubeconfigPaths(c.Value("--kubeconfig"), c.Env.Get) {
		files = append(files, c.Input(file))
	}
	return bash.Concat(files...)
}

// composeVariables gives the files from which `docker compose config` fills in its services.
func composeVariables(c *engine.Call) bash.Stream {
	file := ".env"
	for _, word := range c.Argv {
		if word = strings.TrimPrefix(word, "--env-file="); parse.IsDotenvName(word) {
			file = word
		}
	}
	return c.Input(file)
}

// processVariables gives the variables of the processes that a manager runs, which on a live machine are its secrets.
func processVariables(c *engine.Call) bash.Stream { return bash.Text(engine.SecretOf(c, nil)) }
