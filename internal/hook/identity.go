package hook

import (
	"encoding/hex"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"relaybay/internal/client"
	"relaybay/pkg/guard"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/spool"
)

// digest gives 32 hex digits for a list of texts.
func digest(parts ...string) string {
	h := fnv.New128a()
	for _, part := range parts {
		_, _ = io.WriteString(h, strconv.Itoa(len(part))+":") // a hash never fails to write
		_, _ = io.WriteString(h, part)
	}
	sum := h.Sum(nil)
	slices.Reverse(sum) // the low bytes are the well mixed ones, and a request's code is cut from the front
	return hex.EncodeToString(sum)
}

// actionDigest is the same for two calls that ask for the same thing, however a model describes them or orders their arguments.
func (r *request) actionDigest() string {
	a := &r.Action
	if a.Kind == guard.RunScript {
		return digest(a.Tool, a.Dir, a.Script)
	}
	arguments := gjson.GetBytes(a.Server.Arguments, client.InOneSpelling).Raw
	return digest(a.Tool, a.Dir, a.Server.Name, arguments, fmt.Sprintf("%#v %#v %q", a.Changes, a.Read, a.URLs))
}

// fingerprint tells one exact call from any other. The same text is another call when another person's agent makes it,
// or when it has come to mean another target.
func (r *request) fingerprint(judgement *guard.Judgement) string {
	parts := []string{r.protocol.Name(), fmt.Sprint(r.holder.Account, r.holder.Agent), r.actionDigest()}
	for name, value := range r.Arguments.Get(client.InOneSpelling).ForEach {
		if r.Action.Kind != guard.CallServer && !lexicon.In(r.Incidental, name.Str) {
			parts = append(parts, name.Str, value.String())
		}
	}
	for _, finding := range judgement.Findings {
		parts = append(parts, finding.Project, finding.Environment, finding.Effect.String())
	}
	return digest(parts...)
}

// callKey ties the events before and after a call together.
func (r *request) callKey() string {
	if r.CallID != "" {
		return r.CallID
	}
	return r.Subagent + r.actionDigest()
}

// sighting is this entry's sight of the call, under a topic.
func (r *request) sighting(topic string) spool.Sighting {
	return spool.Sighting{Call: digest(topic, r.Session, r.Subagent, r.CallID), Entry: digest(append([]string{r.Entry}, os.Args...)...)}
}
