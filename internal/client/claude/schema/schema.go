// Package schema knows which mistakes make Claude Code ignore a settings file, and with it the hooks in that file.
// The client says nothing of it when it runs unattended.
package schema

import (
	"strings"

	"github.com/tidwall/gjson"

	"relaybay/pkg/guard/lexicon"
)

// Mistyped gives the first setting for which Claude Code would ignore a file of valid JSON, and what it must be instead.
// Both are empty if there is none. They hold no text of the file's own.
func Mistyped(settings string) (setting, want string) {
	return mistypedIn("", gjson.Parse(settings))
}

func mistypedIn(prefix string, object gjson.Result) (setting, want string) {
	for key, value := range object.ForEach {
		setting = prefix + key.Str
		if want = wantedFor(setting, value); want != "" {
			return setting, want
		}
		if prefix == "" && lexicon.In(objects+" attribution", setting) && value.IsObject() {
			if setting, want = mistypedIn(setting+".", value); want != "" {
				return setting, want
			}
		}
	}
	return "", ""
}

// wantedFor gives what a setting must be, or "" if the value will do.
func wantedFor(setting string, value gjson.Result) string {
	is := func(list string) bool { return lexicon.In(list, setting) }
	isText, isNull := value.Type == gjson.String, value.Type == gjson.Null
	switch {
	case is(texts) && !isText:
		return "text in quotes"
	case is(switches) && !value.IsBool(), is(switchesOrNull) && !value.IsBool() && !isNull:
		return "true or false, without quotes"
	case is(numbers) && value.Type != gjson.Number:
		return "a number, without quotes"
	case is(wholeNumbers) && !isWholeNumber(value), setting == "cleanupPeriodDays" && value.Num == 0:
		return "a whole number above zero, without quotes"
	case is(objects) && !value.IsObject(), setting == "attribution" && !value.IsObject() && !value.IsBool():
		return "an object"
	case is(lists) && !value.IsArray(), is(listsOrNull) && !value.IsArray() && !isNull:
		return "a list"
	case is(textLists) && !isTextList(value), is(textsOrLists) && !isText && !isTextList(value):
		return "a list of texts"
	case choicesOf(setting) != "" && !lexicon.In(choicesOf(setting), value.Str):
		return "one of " + strings.ReplaceAll(choicesOf(setting), " ", ", ")
	case is("statusLine fileSuggestion") && (!value.Get("type").Exists() || !value.Get("command").Exists()):
		return "an object with a type and a command"
	case setting == "enabledPlugins" && !all(value, func(on gjson.Result) bool { return on.IsBool() || isTextList(on) }):
		return "an object that gives each plugin true or false"
	case is("hooks.PreToolUse hooks.PermissionRequest") && !isNull && (!value.IsArray() || !all(value, isHookGroup)):
		return "a list of matchers, each with a list of well-formed hooks"
	case setting == "PreToolUse" && value.IsArray() && value.Get("#").Num > 0:
		return `inside "hooks"`
	}
	return ""
}

func isHookGroup(group gjson.Result) bool {
	matcher, hooks := group.Get("matcher"), group.Get("hooks")
	return (!matcher.Exists() || matcher.Type == gjson.String) && hooks.IsArray() && all(hooks, isHook)
}

func isHook(hook gjson.Result) bool {
	var needed string
	switch hook.Get("type").Str {
	case "command":
		needed = "command"
	case "prompt", "agent":
		needed = "prompt"
	case "http":
		needed = "url"
	case "mcp_tool":
		needed = "tool"
	default:
		return false
	}
	timeout, args, async, onFailure := hook.Get("timeout"), hook.Get("args"), hook.Get("async"), hook.Get("onFailure")
	return hook.Get(needed).Type == gjson.String && (!timeout.Exists() || timeout.Num > 0) && (!args.Exists() || isTextList(args)) &&
		(!async.Exists() || async.IsBool()) && (!onFailure.Exists() || lexicon.In("continue block", onFailure.Str))
}

func isWholeNumber(value gjson.Result) bool {
	return value.Type == gjson.Number && value.Num >= 0 && value.Num == float64(value.Int())
}

func isTextList(value gjson.Result) bool {
	return value.IsArray() && all(value, func(item gjson.Result) bool { return item.Type == gjson.String })
}

func all(container gjson.Result, holds func(gjson.Result) bool) bool {
	for _, item := range container.ForEach {
		if !holds(item) {
			return false
		}
	}
	return true
}
