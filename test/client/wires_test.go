//go:build client

package client

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// request is what a client has sent the model, whatever the API.
type request struct {
	offersTools bool
	system      string
	// said holds what all but the model have said, in order, and results those parts that answer a call, by its id.
	said    []string
	results map[string]*ToolResult
}

func (r *request) hear(callID string, content gjson.Result, isError bool) {
	text := textOf(content)
	r.said = append(r.said, text)
	if callID != "" {
		r.results[callID[max(strings.LastIndex(callID, callPrefix), 0):]] = &ToolResult{text, isError} // a client may put a prefix before the id
	}
}

// textOf gives content that is a string, or a list of parts.
func textOf(content gjson.Result) string {
	switch {
	case content.IsArray():
		var text strings.Builder
		for _, part := range content.Array() {
			text.WriteString(textOf(part) + "\n")
		}
		return text.String()
	case content.Get("text").Exists() && content.IsObject():
		return content.Get("text").Str
	}
	return content.String()
}

// wire is one model API: how to read a request, and the events that stream a turn.
type wire struct {
	read   func(body gjson.Result, into *request)
	events func(turn *Turn, id, model string) []any
}

func wireAt(path string) *wire {
	switch {
	case path == "/v1/messages":
		return &wire{readMessages, messageEvents}
	case path == "/v1/responses":
		return &wire{readResponses, responseEvents}
	case path == "/v1/chat/completions":
		return &wire{readChat, chatEvents}
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return &wire{readContents, contentEvents}
	}
	return nil
}

func stream(to io.Writer, events []any) {
	for _, event := range events {
		if fields, isObject := event.(object); isObject {
			if name, named := fields["type"]; named {
				fmt.Fprintf(to, "event: %s\n", name)
			}
			event = asJSON(fields)
		}
		fmt.Fprintf(to, "data: %s\n\n", event)
	}
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// Anthropic's Messages API, for Claude Code.

func readMessages(body gjson.Result, r *request) {
	r.system = textOf(body.Get("system"))
	for _, message := range body.Get(`messages.#(role!="assistant")#.content`).Array() {
		for _, block := range message.Array() {
			if id := block.Get("tool_use_id").Str; block.IsObject() && id != "" {
				r.hear(id, block.Get("content"), block.Get("is_error").Bool())
			} else {
				r.hear("", block, false)
			}
		}
	}
}

func messageEvents(t *Turn, id, model string) []any {
	start, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": t.text}, "end_turn"
	if t.tool != "" {
		start = object{"type": "tool_use", "id": id, "name": t.tool, "input": object{}}
		delta, stop = object{"type": "input_json_delta", "partial_json": asJSON(t.input)}, "tool_use"
	}
	usage := object{"input_tokens": 1, "output_tokens": 1}
	return []any{
		object{"type": "message_start", "message": object{
			"id": "msg_" + id, "type": "message", "role": "assistant", "model": model, "content": []any{}, "usage": usage,
		}},
		object{"type": "content_block_start", "index": 0, "content_block": start},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"},
	}
}

// OpenAI's Responses API, for Codex.

func readResponses(body gjson.Result, r *request) {
	for _, item := range body.Get("input").Array() {
		r.offersTools = r.offersTools || item.Get("tools").Exists()
		if item.Get("output").Exists() {
			r.hear(item.Get("call_id").Str, item.Get("output"), false)
		} else if role := item.Get("role").Str; role != "" && role != "assistant" {
			r.hear("", item.Get("content"), false)
		}
	}
}

// freeForm is the one key in the input of a tool that takes plain text.
const freeForm = "(text)"

// responseEvents takes a tool's namespace from before a dot in its name.
func responseEvents(t *Turn, id, _ string) []any {
	item := object{"type": "message", "role": "assistant", "content": []any{object{"type": "output_text", "text": t.text}}}
	if t.tool != "" {
		item = object{"type": "function_call", "call_id": id, "name": t.tool, "arguments": asJSON(t.input)}
		if namespace, name, found := strings.Cut(t.tool, "."); found {
			item["namespace"], item["name"] = namespace, name
		}
		if text, found := t.input[freeForm]; found {
			item = object{"type": "custom_tool_call", "call_id": id, "name": t.tool, "input": text}
		}
	}
	response := object{"id": "resp_" + id}
	return []any{
		object{"type": "response.created", "response": response},
		object{"type": "response.output_item.done", "item": item},
		object{"type": "response.completed", "response": response},
	}
}

// OpenAI's Chat Completions API, for Copilot CLI and OpenCode.

func readChat(body gjson.Result, r *request) {
	for _, message := range body.Get(`messages.#(role!="assistant")#`).Array() {
		r.hear(message.Get("tool_call_id").Str, message.Get("content"), false)
	}
}

func chatEvents(t *Turn, id, model string) []any {
	delta, finish := object{"role": "assistant", "content": t.text}, "stop"
	if t.tool != "" {
		call := object{"index": 0, "id": id, "type": "function", "function": object{"name": t.tool, "arguments": asJSON(t.input)}}
		delta, finish = object{"role": "assistant", "tool_calls": []any{call}}, "tool_calls"
	}
	return []any{object{
		"id": "chat_" + id, "object": "chat.completion.chunk", "created": 0, "model": model,
		"choices": []any{object{"index": 0, "delta": delta, "finish_reason": finish}},
		"usage":   object{"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
	}, "[DONE]"}
}

// Google's generateContent API, for Gemini CLI.

func readContents(body gjson.Result, r *request) {
	for _, part := range body.Get(`contents.#(role!="model")#.parts|@flatten`).Array() {
		if result := part.Get("functionResponse"); result.Exists() {
			r.hear(result.Get("id").Str, result.Get("response.@values"), false)
		} else {
			r.hear("", part, false)
		}
	}
}

func contentEvents(t *Turn, id, _ string) []any {
	part := object{"text": t.text}
	if t.tool != "" {
		part = object{"functionCall": object{"id": id, "name": t.tool, "args": t.input}}
	}
	return []any{object{
		"candidates":    []any{object{"content": object{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2},
	}}
}
