package platform

import (
	"regexp"
	"slices"
	"strings"

	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/guard/parse"
	"relaybay/pkg/guard/programs/lookup"
	"relaybay/pkg/policy"
	"relaybay/pkg/toolconfig"
)

var fastlaneRows = []engine.Program{
	{
		Names:      "fastlane",
		Capability: policy.CapDeploy,
		Grammar:    flags.Grammar{Valued: "--env --track --track_promote_to"},
		Model:      fastlane,
		Examples: `
		write fastlane supply --aab app.aab
		elsewhere fastlane supply --aab app.aab --track internal
		read fastlane deliver download_metadata
		write printf 'lane :ship do\n  store\nend\nlane :store do\n  upload_to_app_store\nend\n' > Fastfile && fastlane ios ship
		elsewhere printf 'lane :beta do\n  upload_to_play_store(\n    track: "beta")\nend\n' > Fastfile && fastlane android beta`,
	},
}

// The actions that change what a store offers to the public. Play's do so on the track production, which is their default.
const (
	appStoreActions = "deliver upload_to_app_store appstore"
	playActions     = "supply upload_to_play_store"
)

func fastlane(c *engine.Call) {
	c.Offline()
	if lexicon.In("ios android mac run", c.Operand(0)) {
		c.Skip(1)
	}
	c.SetAction(c.Operands[:min(len(c.Operands), 1)]...)
	script := strings.Join(c.Argv[1:], " ")
	if !lexicon.In(appStoreActions+" "+playActions, c.Operand(0)) {
		_, text, _ := toolconfig.FindUpward(c, c.Dir, "fastlane/Fastfile", "Fastfile")
		script = strings.Join(c.From(1), " ") + "\n" + laneText(text, c.Operand(0), slices.Contains(c.Argv, "android"), map[string]bool{})
	}
	if !reachesStore(script) || policy.LooksNotLive(c.Value("--env")) {
		return
	}
	effect := policy.Write
	if lexicon.Set("init download_ generate_").HasPrefixOf(c.Operand(1)) {
		effect = policy.Read
	}
	c.Reach(effect, lookup.Production(c, "", engine.Found{}))
}

// laneText gives the body of a lane and of the lanes that it calls. Where each platform has one of that name, Android's is told apart.
func laneText(fastfile, name string, isAndroid bool, seen map[string]bool) string {
	if seen[name] || !strings.Contains(fastfile, "lane :"+name) {
		return ""
	}
	seen[name] = true
	body := ""
	for _, at := range regexp.MustCompile(`(?m)^([ \t]*)(?:private_)?lane :`+regexp.QuoteMeta(name)+`\b.*`).FindAllStringSubmatchIndex(fastfile, -1) {
		before := fastfile[:at[0]]
		if inAndroid := strings.LastIndex(before, "platform :android") > strings.LastIndex(before, "platform :ios"); body == "" || inAndroid == isAndroid {
			body, _, _ = strings.Cut(fastfile[at[1]:], "\n"+fastfile[at[2]:at[3]]+"end")
		}
	}
	text := ""
	for line := range strings.Lines(body) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			text += line + "\n" + laneText(fastfile, line[:strings.IndexAny(line+" ", " (")], isAndroid, seen)
		}
	}
	return text
}

func reachesStore(script string) bool {
	words := strings.FieldsFunc(script, func(r rune) bool { return r <= ' ' || r == '(' })
	if slices.ContainsFunc(words, lexicon.Set(appStoreActions).Has) {
		return true
	}
	track := parse.FirstGroup(`track_promote_to\W+(\w+)`, script)
	if track == "" {
		track = parse.FirstGroup(`\btrack\W+(\w+)`, script)
	}
	return slices.ContainsFunc(words, lexicon.Set(playActions).Has) && !lexicon.In("internal alpha beta", track)
}
