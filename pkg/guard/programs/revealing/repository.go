package revealing

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lang/bash"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/reveal"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

// encryptedInProject gives whose secrets an encrypted file of the project holds. One that is not set apart for some stage
// is used by all of them, and so by live.
func encryptedInProject(c *engine.Call) []engine.Target {
	if named := namedInStore(c); len(named) > 0 {
		return named
	}
	_, top := c.Map().Project()
	for _, word := range c.Words() {
		file := c.Path(word)
		name, isInside := strings.CutPrefix(file, top+"/")
		if top == "" || !isInside || !c.Exists(file) || isKeyFlagValue(c, word) {
			continue
		}
		if owners := c.Map().Path(file); len(owners) > 0 {
			return readsSecrets.Targets(c.Map().Live(owners))
		}
		if _, isTold := c.Map().LiveByName(name); !isTold && !slices.ContainsFunc(lexicon.Words(name), sampleWords.Has) {
			return readsSecrets.Targets(c.Map().OwnLive())
		}
	}
	return nil
}

const sampleWords lexicon.Set = "example examples sample fixtures testdata tests vagrant molecule"

func isKeyFlagValue(c *engine.Call, word string) bool {
	at := slices.Index(c.Argv, word)
	return at < 1 || lexicon.In("--vault-password-file --vault-pass-file --vault-id --config -i --identity --keydir", c.Argv[at-1])
}

func decryptsToOutput(c *engine.Call) bool {
	return c.Operand(0) == "decrypt" && slices.ContainsFunc(c.Flags, flags.Flag.NamesOutputStream)
}

// gpgDecrypts minds that gpg, given no command, decrypts an encrypted file.
func gpgDecrypts(c *engine.Call) bool {
	isEncrypted := lexicon.In(".gpg .pgp .asc", path.Ext(c.Operand(len(c.Operands)-1)))
	return c.Has("-d --decrypt") || isEncrypted && slices.ContainsFunc(c.Flags, flags.Flag.NamesOutputStream)
}

// railsCredentials minds that production falls back on the shared file, where it has none of its own.
func railsCredentials(c *engine.Call) []engine.Target {
	if !c.Has("-e --environment") && c.Exists("config/credentials.yml.enc") && !c.Exists("config/credentials/production.yml.enc") {
		return readsSecrets.Targets(c.Map().OwnLive())
	}
	return namedInStore(c)
}

// usedByDeploy also takes an item of a password manager for live's where the project's production settings refer to it.
func usedByDeploy(c *engine.Call) []engine.Target {
	if named := namedInStore(c); len(named) > 0 {
		return named
	}
	item := c.Operand(2)
	if reference, isOne := strings.CutPrefix(c.Operand(1), "op://"); isOne {
		item = path.Dir(reference)
	}
	_, top := c.Map().Project()
	if len(item) < len("a/b") || top == "" || policy.LooksNotLive(item) {
		return nil
	}
	top = toolconfig.QuoteGlob(top)
	for _, file := range append(c.Glob(top+"/.kamal/secrets*"), c.Glob(top+"/.env*")...) {
		if text, _ := c.ReadFile(file); strings.Contains(text, item) {
			live, isTold := c.Map().LiveByName(path.Base(file))
			if !isTold && !parse.IsDotenvName(file) { // Kamal's default destination
				live = c.Map().OwnLive()
			}
			if len(live) > 0 {
				return readsSecrets.Targets(live)
			}
		}
	}
	return nil
}

// asksForSensitiveOutput goes by an output's name and by how the module declares it. With none named, only -json shows those.
func asksForSensitiveOutput(c *engine.Call) bool {
	name := c.Operand(1)
	if name == "" && !c.Has("-json") {
		return false
	}
	if reveal.IsSecretVariable(name) || bash.HasHole(name) {
		return true
	}
	for _, file := range c.Glob(toolconfig.QuoteGlob(c.Dir) + "/*.tf") {
		text, _ := c.ReadFile(file)
		for _, block := range strings.Split("\n"+text, "\noutput \"")[1:] {
			block, _, _ = strings.Cut(block, "\n}")
			if (name == "" || strings.HasPrefix(block, name+`"`)) && parse.FirstGroup(`sensitive\s*=\s*(true)`, block) != "" {
				return true
			}
		}
	}
	return false
}
