package lexicon

import (
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// The words by which the name of a subcommand, tool or endpoint tells its effect.
const (
	readingVerbs = `get list ls describe show read view search find fetch inspect count lookup scan select head tail cat
		download export dump explain validate verify check diff preview wait watch browse navigate retrieve aggregate
		distinct estimate simulate filter print whoami ping top exists du stat discover access`
	readingNouns = `status info logs log history stats metrics events version schema schemas tables indexes usage plan
		snapshot screenshot query details health summary databases collections size locks ps types advisors outliers
		diagnose processes queries slow keys info overview report recommendations branches migrations extensions members`
	writingVerbs = `create add insert put post set update patch apply deploy push upload publish start stop restart reboot
		scale resize enable disable attach detach promote rollback redeploy modify edit rename move copy cp mv import
		migrate sync install upgrade register associate disassociate tag untag grant revoke send trigger submit
		suspend resume pause unpause cancel approve rotate write save append change configure assign authorize
		provision release unset merge rollout bind unbind activate deactivate failover swap expire incr increment
		decr decrement increase decrease reload refresh renew rebuild recreate reindex regenerate repair retry reassign
		rebalance compact vacuum optimize kill drain evict invalidate archive unarchive block unblock ban unlock transfer
		convert downgrade adjust alter extend shrink disconnect switch toggle mark accept reject abort close reopen fix
		backfill seed refund charge capture void finalize acknowledge ack mute unmute enqueue dequeue rerun replay revert`
	destroyingVerbs = `delete del destroy drop remove rm rb rmi purge prune truncate flush flushall flushdb reset wipe erase
		terminate uninstall clear restore overwrite deregister teardown nuke empty undeploy unlink upsert replace
		decommission discard expunge trim pop`
	runningVerbs = "run exec execute call invoke"
)

// EffectOfName tells an effect from a name such as "describe-instances", "dropTable" or "pg:reset". The first verb counts,
// and any that is joined on by "and", "or" or a colon. IsVerb says that there was one.
// It is for names that no list can hold, such as an MCP server's tools. A program's verbs take GuessChange.
func EffectOfName(name string) (effect policy.Effect, isVerb bool) {
	words := Words(strings.ReplaceAll(name, ":", " and "))
	if effect, isVerb := verbAfterNoun(words); isVerb {
		return effect, true
	}
	for i, word := range words {
		if isVerb && words[i-1] != "and" && words[i-1] != "or" {
			continue
		}
		for e, list := range [...]string{policy.Read: readingVerbs, policy.Write: writingVerbs, policy.Destroy: destroyingVerbs} {
			if In(list, word) {
				effect, isVerb = max(effect, policy.Effect(e)), true
			}
		}
	}
	switch {
	case isVerb:
		return effect, true
	case slices.ContainsFunc(words, Set(readingNouns).Has) && !slices.ContainsFunc(words, Set(runningVerbs).Has):
		return policy.Read, false
	}
	return policy.Unknown, false
}

// IsChangingVerb reports whether a word, as it stands, is a verb that changes something.
func IsChangingVerb(word string) bool {
	// These are as often the kind of thing that a read is about.
	return !In("deploy release tag rollout trigger sync backup", word) && (In(writingVerbs, word) || In(destroyingVerbs, word))
}

// GuessChange gives the effect of a verb that a program's row does not list. A guess may show a change, never a read.
func GuessChange(name string) policy.Effect {
	if effect, _ := EffectOfName(name); effect > policy.Read {
		return effect
	}
	return policy.Unknown
}

// verbAfterNoun reads names such as view_drop and deploy_status, whose first word only looks like the verb.
func verbAfterNoun(words []string) (effect policy.Effect, isVerb bool) {
	if len(words) < 2 {
		return policy.NoEffect, false
	}
	const nouns = "list view search scan access filter export set tag release deploy rollout trigger"
	switch first, last := words[0], words[len(words)-1]; {
	case In(nouns, first) && In("delete del drop remove destroy purge", last):
		return policy.Destroy, true
	case In(nouns, first) && In("create add insert push update", last):
		return policy.Write, true
	case len(words) == 2 && In("tag release deploy rollout", first) && In("get list describe status info", last):
		return policy.Read, true
	}
	return policy.NoEffect, false
}

// Words splits a name in snake, kebab or camel case into lower-case words.
func Words(name string) []string {
	name = name[:min(len(name), 200)]
	text, words, start := lowerASCII(name), make([]string, 0, 3), 0
	isLower := func(b byte) bool { return 'a' <= b && b <= 'z' }
	for i := 0; i <= len(text); i++ {
		parts := i == len(text) || !isLower(text[i]) && (text[i] < '0' || text[i] > '9')
		if i > start && (parts || name[i] != text[i] && isLower(name[i-1])) {
			words, start = append(words, text[start:i]), i
		}
		if parts {
			start = i + 1
		}
	}
	return words
}

// lowerASCII keeps each byte in its place, and copies nothing that is in lower case already.
func lowerASCII(name string) string {
	var lower []byte
	for i := range len(name) {
		if b := name[i]; 'A' <= b && b <= 'Z' {
			if lower == nil {
				lower = []byte(name)
			}
			lower[i] = b | 0x20
		}
	}
	if lower == nil {
		return name
	}
	return string(lower)
}

// NamedEffect is EffectOfName for a caller that needs only the effect.
func NamedEffect(name string) policy.Effect {
	effect, _ := EffectOfName(name)
	return effect
}

// HasWord reports whether one of the words of a name is in a set.
func HasWord(name string, words Set) bool { return slices.ContainsFunc(Words(name), words.Has) }
