package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// entryFlag names the flag for a kind of entry: --host for hosts, --sign-in for sign_in.
func entryFlag(kind string) string {
	if config.EntryFields(kind)[0] == config.ValueField {
		return strings.TrimSuffix(kind, "s")
	}
	return strings.ReplaceAll(kind, "_", "-")
}

func withEnvironmentFlags(command *cobra.Command) *cobra.Command {
	flags := command.Flags()
	flags.SortFlags = false
	flags.String("kind", "", "`KIND`: local, test or live")
	flags.String("base-url", "", "the application's `URL`")
	flags.String("notes", "", "`text` for agents to read")
	flags.String("level", "", "`LEVEL`: none, read, ask or full")
	flags.StringSlice("levels", nil, "one capability's level: `CAPABILITY=LEVEL`")
	for _, kind := range config.EntryKinds {
		usage := "an `entry` with the keys " + strings.Join(config.EntryFields(kind), ", ")
		if before, _, hasSecret := strings.Cut(usage, "secret."); hasSecret {
			usage = before + "secret.*, notes"
		} else if strings.HasSuffix(usage, config.ValueField) {
			usage = "a `" + entryFlag(kind) + "` that belongs to it"
		}
		flags.StringArray(entryFlag(kind), nil, usage)
	}
	offer(command, "kind", policy.Kinds)
	offer(command, "level", policy.Levels)
	return command
}

func setFromFlags(env *policy.Environment, command *cobra.Command) error {
	flags, change := command.Flags(), map[string]any{}
	for _, name := range []string{"name", "kind", "base-url", "notes", "level"} {
		if flags.Changed(name) {
			change[name], _ = flags.GetString(name) // each is a string flag
		}
	}
	levels := map[string]any{}
	pairs, _ := flags.GetStringSlice("levels")
	for _, pair := range pairs {
		capability, level, found := strings.Cut(pair, "=")
		if !found {
			return config.Problems{{Field: "--levels", Message: "takes CAPABILITY=LEVEL, such as database=none; --level sets them all"}}
		}
		levels[capability], change["levels"] = level, levels
	}
	for _, kind := range config.EntryKinds {
		var entries []any
		texts, _ := flags.GetStringArray(entryFlag(kind))
		for _, text := range texts {
			if kind != "hosts" && kind != "stages" && kind != "containers" {
				entries = append(entries, parseEntry(kind, text))
				continue
			}
			for name := range strings.SplitSeq(text, ",") { // none of them can hold a comma
				entries = append(entries, name)
			}
		}
		if kind == "sign_in" && len(entries) > 0 {
			change[kind] = entries[len(entries)-1]
		} else if len(entries) > 0 {
			change[kind] = entries
		}
	}
	return config.Merge(env, change)
}

// parseEntry reads "host=db.example.com,secret.env=URL". A comma that no key follows is part of the value.
func parseEntry(kind, text string) any {
	if config.EntryFields(kind)[0] == config.ValueField {
		return text
	}
	main := map[string]string{
		"ssh": "host", "kubectl": "context", "database": "host", "gitops": "repository",
		"cloud": "id", "mcp": "server", "link": "url", "sign_in": "allowed",
	}
	values, key := map[string]string{}, main[kind]
	// Only an alias leads the guard to the machine's other names.
	if bare, _, _ := strings.Cut(text, ","); kind == "ssh" && !strings.ContainsAny(bare, ".:@") {
		key = "alias"
	}
	for part := range strings.SplitSeq(text, ",") {
		name, value, found := strings.Cut(part, "=")
		if found && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz_.- ") == "" {
			key, values[strings.TrimSpace(name)] = strings.TrimSpace(name), value
		} else {
			values[key] = strings.TrimPrefix(values[key]+","+part, ",")
		}
	}
	if user, host, found := strings.Cut(values["host"], "@"); found && kind == "ssh" && values["user"] == "" {
		values["user"], values["host"] = user, host
	}
	entry, secret := map[string]any{}, map[string]any{}
	for key, value := range values {
		if place, isSecret := strings.CutPrefix(key, "secret."); isSecret {
			secret[place], entry["secret"] = value, secret
		} else {
			entry[key] = value
		}
	}
	return entry
}

// removeEntry removes the one entry that KIND=NAME means. NAME is its title, or the value of any of its keys.
func removeEntry(env *policy.Environment, removal string) error {
	kind, name, _ := strings.Cut(removal, "=")
	var titles []string
	var exact, loose []config.Entry
	for _, entry := range config.Entries(env) {
		if kind != entry.Kind && kind != entryFlag(entry.Kind) {
			continue
		}
		titles = append(titles, entry.Title())
		if entry.Title() == name {
			exact = append(exact, entry)
		} else if slices.Contains(slices.Collect(maps.Values(entry.Fields())), name) {
			loose = append(loose, entry)
		}
	}
	if len(exact) == 0 {
		exact = loose
	}
	switch {
	case len(titles) == 0:
		return fmt.Errorf("--remove: %s has no entry of that kind; `relaybay env show %[1]s` lists its entries", env.Name)
	case len(exact) != 1:
		return fmt.Errorf("--remove must name exactly one entry; %s", config.Suggest(name, titles))
	}
	return config.RemoveEntry(env, exact[0].Kind, exact[0].Index)
}
