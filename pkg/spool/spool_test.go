package spool

import (
	"errors"
	"os"
	"strconv"
	"sync"
	"testing"

	"relaybay/pkg/home"
)

func TestEachEventIsDrainedOnceBesideWriters(t *testing.T) {
	dir, taken := home.Dir(t.TempDir()), map[string]int{}
	drain := func() {
		if err := Drain(dir, func(_ string, events []Event) error {
			for _, event := range events {
				taken[event.ToolUseID]++
			}
			return nil
		}); err != nil {
			t.Error(err)
		}
	}
	var writers sync.WaitGroup
	for writer := range 8 {
		writers.Go(func() {
			for i := range 100 {
				if _, err := Append(dir, Event{Type: LiveAction, ToolUseID: strconv.Itoa(writer*100 + i)}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 50 {
		drain()
	}
	writers.Wait()
	drain()
	for i := range 800 {
		if count := taken[strconv.Itoa(i)]; count != 1 {
			t.Fatalf("event %d was taken %d times", i, count)
		}
	}
}

func TestABatchThatIsNotTakenComesAgainUnderItsID(t *testing.T) {
	dir, failure := home.Dir(t.TempDir()), errors.New("full disk")
	_, _ = Append(dir, Event{Type: LiveAction})
	var ids []string
	for _, result := range []error{failure, nil, nil} {
		_ = Drain(dir, func(id string, _ []Event) error {
			ids = append(ids, id)
			return result
		})
	}
	if len(ids) != 2 || ids[0] != ids[1] {
		t.Errorf("got the batches %v", ids)
	}
}

func FuzzSpool(f *testing.F) {
	f.Add([]byte(`{"type":"live.action","command":"cut`))
	f.Add([]byte("{\"type\":\"ran\",\"effect\":\"destroy\",\"at\":\"2027-01-02T00:00:00Z\"}\n\x00\x00"))
	dir := home.Dir(f.TempDir())
	f.Fuzz(func(t *testing.T, torn []byte) {
		if err := os.WriteFile(dir.Path(openFile), torn, 0o600); err != nil {
			t.Fatal(err)
		}
		_, _ = Append(dir, Event{Type: LiveAction, ToolUseID: "after"})
		data, _ := os.ReadFile(dir.Path(openFile))
		if events := decode(data); len(events) == 0 || events[len(events)-1].ToolUseID != "after" {
			t.Errorf("the record after the torn one was lost: %+v", events)
		}
	})
}
