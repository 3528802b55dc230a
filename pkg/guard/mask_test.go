package guard_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"relaybay/internal/testkit"
	"relaybay/pkg/guard"
	"relaybay/pkg/secrets"
)

var everyWord = flag.Bool("every-word", false, "plant a key at every word of every case, and not at one in 16")

// said gives the call as it is journalled, and all else that the guard says of it.
func (w *world) said(c testkit.Case) (subject, rest string) {
	judgement := w.judge(c)
	said, err := json.Marshal(judgement)
	testkit.Must(w.T, err)
	return guard.Masked(w.snap, w.project.Slug, judgement.Subject).String(), string(said)
}

func TestAKeyPlantedAtEachWordOfEveryCaseIsMasked(t *testing.T) {
	w, random := newWorld(t), rand.New(rand.NewPCG(11, 11))
	planted, others, lost := 0, 0, 0
	for _, c := range testkit.ReadCases(t, "*.jsonl") {
		restore := w.PlaceFiles(c)
		c.Files = nil
		readable, _ := w.said(c)
		for key, variant := range testkit.Planted(c, random) {
			if !*everyWord && random.IntN(16) > 0 {
				continue
			}
			planted++
			subject, rest := w.said(variant)
			if strings.Contains(strings.ToLower(subject+rest), strings.ToLower(key[4:16])) {
				t.Errorf("%s: the key is in\n%s\n%s", c.ID, subject, rest)
			}
			for word := range strings.FieldsSeq(variant.Command) {
				if others++; strings.Contains(readable, word) && !strings.Contains(subject, word) {
					lost++
				}
			}
		}
		restore()
	}
	// A key in place of a flag or a quote can make the word beside it look like a secret's value.
	if t.Logf("%d keys were planted; %d of the %d other words were masked with them", planted, lost, others); lost*1000 > others {
		t.Error("that is over one in a thousand")
	}
}

func TestHarmlessCasesStayReadable(t *testing.T) {
	w, words, masked := newWorld(t), 0, 0
	for _, c := range testkit.ReadCases(t, "*.jsonl") {
		if c.Label == "elsewhere" || c.Label == "read" {
			subject, _ := w.said(c)
			words, masked = words+len(strings.Fields(subject)), masked+strings.Count(subject, secrets.Masked)
		}
	}
	if t.Logf("%d of %d words are masked", masked, words); masked*100 >= words {
		t.Error("that is 1% or more")
	}
}

func TestAMaskedArgumentIsInNoRuleOrRoute(t *testing.T) {
	w := newWorld(t)
	const command = "etcdctl --password opensesame --endpoints e.prod.acme.internal:2379 %s k"
	w.Write("wipe.sh", fmt.Sprintf(command, "del"))
	for _, command := range []string{
		fmt.Sprintf(command, "del"), fmt.Sprintf(command, "frobnicate"), "sh wipe.sh",
		"P=opensesame; doctl --access-token $P compute droplet delete 203.0.113.10",
		"neonctl --api-key opensesame branches delete acme-live", "pscale --service-token opensesame database delete acme-live",
	} {
		subject, rest := w.said(testkit.Case{Command: command})
		if strings.Contains(subject+rest, "opensesame") || !strings.Contains(rest, `"rule"`) {
			t.Errorf("%s\n%s", subject, rest)
		}
	}
}
