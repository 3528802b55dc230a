package snapshot

import (
	"errors"
	"os"
	"slices"
	"testing"

	"relaybay/pkg/home"
	"relaybay/pkg/policy"
)

func contents(host string) Contents {
	return Contents{Projects: []policy.Project{{
		Slug: "shop", Root: "/shop", Policy: policy.Policy{Guard: policy.Guard{Mode: policy.ModeBlock}},
		Environments: []policy.Environment{{Name: "live", Kind: policy.Live, Hosts: []string{host}}},
	}}}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAStagedSnapshotHoldsOnlyOnceItsWriterIsGone(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if _, err := Open(dir); !errors.Is(err, ErrMissing) {
		t.Fatalf("got %v", err)
	}
	writer, err := Lock(t.Context(), dir)
	must(t, err)
	must(t, writer.Stage(contents("old.example")))
	must(t, writer.Publish())
	must(t, writer.Stage(contents("new.example")))
	snap, err := Open(dir)
	must(t, err)
	defer snap.Close()
	if len(snap.Names("OLD.example")) != 1 || len(snap.Names("new.example")) != 0 {
		t.Error("a change is in force before it is published")
	}
	writer.Release()
	if _, err := Open(dir); !errors.Is(err, ErrStale) {
		t.Errorf("after a crash in mid-publish, got %v", err)
	}
	writer, err = Lock(t.Context(), dir)
	must(t, err)
	writer.Discard()
	writer.Release()
	if _, err := Open(dir); !errors.Is(err, ErrStale) {
		t.Errorf("a later rollback hid the crash: got %v", err)
	}
}

func TestAnEditedPolicyMakesItStale(t *testing.T) {
	dir := home.Dir(t.TempDir())
	writer, err := Lock(t.Context(), dir)
	must(t, err)
	must(t, errors.Join(writer.Stage(contents("a.example")), writer.Publish(), os.WriteFile(dir.Policy(), []byte("#"), 0o600)))
	writer.Release()
	if _, err := Open(dir); !errors.Is(err, ErrStale) {
		t.Errorf("got %v", err)
	}
}

// answersRightOrFails reports whether a snapshot either gives what contents holds or says that it is damaged.
func answersRightOrFails(data []byte) bool {
	snap, err := fromBytes("", data)
	if err != nil {
		return true
	}
	names, project := snap.Names("a.example"), snap.Project("shop")
	mode := snap.Layers(project).Mode().Value
	return snap.Err() != nil || len(names) == 1 && names[0].Environment == "live" && mode == policy.ModeBlock && !snap.Empty
}

func TestDamageIsNeverReadAsAnAnswer(t *testing.T) {
	whole, err := compile(contents("a.example"))
	must(t, err)
	for i := range whole {
		flipped, zeroed := slices.Clone(whole), slices.Clone(whole)
		flipped[i] ^= 1 << (i % 8)
		clear(zeroed[i:])
		if !answersRightOrFails(whole[:i]) || !answersRightOrFails(flipped) || !answersRightOrFails(zeroed) {
			t.Errorf("damage at byte %d went unnoticed", i)
		}
	}
}

func FuzzSnapshot(f *testing.F) {
	whole, err := compile(contents("a.example"))
	must(f, err)
	f.Add(whole)
	f.Fuzz(func(t *testing.T, data []byte) {
		if !answersRightOrFails(data) {
			t.Error("damage went unnoticed")
		}
		// Records with a good checksum but any contents must not crash their readers either.
		records := map[string][]byte{keyState: []byte("0\n1\nfalse\n"), keyName + "a": data, keyProject + "a": data, keyPolicy: data, keyRecord + "a": data}
		snap, err := fromBytes("", encodeTable(records))
		must(t, err)
		snap.Names("a")
		snap.Layers(snap.Project("a"))
		if agent := snap.Agent("a"); agent != nil {
			agent.Orders()
		}
	})
}
