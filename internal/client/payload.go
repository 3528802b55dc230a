package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tidwall/gjson"
)

// maxPayloadBytes is far above any call that a model can write.
const maxPayloadBytes = 32 << 20

// Payload is the top level of the JSON object that a client sends its hook.
// Picking out fields needs no reflection, which would be a fifth of the hook's own work.
type Payload []field

type field struct {
	key   string
	value gjson.Result
}

// ReadPayload reads one event. JSON that is not an object has no fields.
func ReadPayload(from io.Reader) (Payload, error) {
	data, err := io.ReadAll(io.LimitReader(from, maxPayloadBytes+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("its input cannot be read: %w", err)
	case len(data) > maxPayloadBytes:
		return nil, fmt.Errorf("it is larger than the limit of %d MB", maxPayloadBytes>>20)
	case !json.Valid(data):
		return nil, errors.New("its input is not whole JSON")
	}
	payload := make(Payload, 0, 16)
	for key, value := range gjson.ParseBytes(data).ForEach {
		payload = append(payload, field{key.Str, value})
	}
	return payload, nil
}

// Get gives a field. Of two with one name the last counts.
func (p Payload) Get(key string) gjson.Result {
	for i := len(p) - 1; i >= 0; i-- {
		if p[i].key == key {
			return p[i].value
		}
	}
	return gjson.Result{}
}

// Text gives a field that is a string, and "" for any other.
func (p Payload) Text(key string) string { return p.Get(key).Str }

// Has reports whether there is such a field.
func (p Payload) Has(key string) bool { return p.Get(key).Exists() }

// Quoted gives texts as JSON strings, to fill in a sample payload.
func Quoted(texts ...string) []any {
	quoted := make([]any, len(texts))
	for i, text := range texts {
		quoted[i] = gjson.AppendJSONString(nil, text)
	}
	return quoted
}
