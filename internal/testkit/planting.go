package testkit

import (
	"encoding/json"
	"iter"
	"math/rand/v2"
	"regexp"
)

// Planted yields a case once for each of its words, with a new random key in that word's place.
// Quotes and operators stay, so most variants still parse.
func Planted(c Case, random *rand.Rand) iter.Seq2[string, Case] {
	const alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	text := c.Command + string(c.Input)
	return func(yield func(string, Case) bool) {
		for _, word := range regexp.MustCompile(`[\w.-]+`).FindAllStringIndex(text, -1) {
			key := make([]byte, 24)
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			variant, planted := c, text[:word[0]]+string(key)+text[word[1]:]
			if c.Tool == "" {
				variant.Command = planted
			} else if variant.Input = json.RawMessage(planted); !json.Valid(variant.Input) {
				continue
			}
			if !yield(string(key), variant) {
				return
			}
		}
	}
}
