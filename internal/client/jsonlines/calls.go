package jsonlines

import (
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard"
)

// maxAwaited bounds the calls whose results have not been met yet. It is far above one turn's parallel calls.
const maxAwaited = 256

// Calls pairs each call in a transcript with its result on a later line, and then hands it over.
type Calls struct {
	yield     func(*client.PastCall) bool
	awaited   []*client.PastCall
	undecoded int
	stopped   bool
}

// ReadCalls hands visit each line of a transcript, and yield each call that visit begins, with or without a result.
func ReadCalls(path string, yield func(*client.PastCall) bool, visit func(calls *Calls, line []byte)) (unreadable int, err error) {
	calls := &Calls{yield: yield}
	unreadable, err = Each(path, func(line []byte) bool {
		visit(calls, line)
		return !calls.stopped
	})
	for len(calls.awaited) > 0 {
		calls.handOver(0)
	}
	return unreadable + calls.undecoded, err
}

// Begin takes a call that was made at a time in RFC 3339. It counts one that was not decoded, and drops one that is not judged.
func (c *Calls) Begin(call client.PastCall, at string, undecoded error) {
	var err error
	call.At, err = time.Parse(time.RFC3339, at)
	switch {
	case call.Action.Kind == guard.Unjudged:
	case undecoded != nil || err != nil:
		c.undecoded++
	default:
		if c.awaited = append(c.awaited, &call); len(c.awaited) > maxAwaited {
			c.handOver(0)
		}
	}
}

// Awaits reports whether a call has begun and not ended.
func (c *Calls) Awaits(id string) bool { return c.index(id) >= 0 }

// End gives a call that is awaited its result.
func (c *Calls) End(id string, outcome client.Outcome, output string) {
	if i := c.index(id); i >= 0 {
		c.awaited[i].Outcome, c.awaited[i].Output = outcome, output
		c.handOver(i)
	}
}

func (c *Calls) index(id string) int {
	return slices.IndexFunc(c.awaited, func(call *client.PastCall) bool { return call.ID == id })
}

func (c *Calls) handOver(i int) {
	call := c.awaited[i]
	c.awaited = slices.Delete(c.awaited, i, i+1)
	c.stopped = c.stopped || !c.yield(call)
}

// Text gives content that is a string, or a list of parts that hold text.
func Text(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var texts []string
	for _, part := range content.ForEach {
		texts = append(texts, part.Get("text").Str)
	}
	return strings.Join(texts, "\n")
}
