package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"path/filepath"
	"time"

	"relaybay/internal/client/adapters"
	"relaybay/internal/discover"
	"relaybay/pkg/home"
	"relaybay/pkg/policy"
	"relaybay/pkg/textfile"
)

// candidate is something that discovery takes for live. It holds no secret.
type candidate struct {
	Kind, Title string
	Sources     []string
	Entry       policy.Environment
	InProject   bool
	// Presumed says that no name or setting marks it as live, or that `init` would only offer it.
	Presumed bool
}

// discovery is what was found in a folder. In a large repository that takes seconds, so a slow one is kept
// for the start of the next session, which nobody should wait for.
type discovery struct {
	At time.Time
	// Top is a digest of the files at the top of the folder, where a new .env.production would appear.
	Top        string
	Candidates []candidate
}

const (
	// slowDiscovery is how long one takes before it is kept, and keptFresh how long it then needs no renewal.
	slowDiscovery = 300 * time.Millisecond
	keptFresh     = 10 * time.Minute
	maxKeptBytes  = 16 << 20
)

// candidates gives what looks live in a folder and in the user's own settings, unless there is no time to find out.
func (e *exam) candidates(ctx context.Context, root string) (found []candidate, known bool) {
	path := keptPath(e.Home, root)
	fresh := discovery{At: e.At, Top: digestOfFiles(root)}
	var kept discovery
	if text, err := textfile.Read(path, maxKeptBytes); err == nil && e.Hurried && json.Unmarshal([]byte(text), &kept) == nil && kept.Top == fresh.Top {
		e.Outdated = e.At.Sub(kept.At).Abs() > keptFresh
		return kept.Candidates, true
	}
	input := discover.Input{
		Root: root, Home: e.machine.Home, Getenv: os.Getenv, Servers: adapters.Servers(e.machine), Global: e.snap.Layers(nil).Global,
	}
	start, done := time.Now(), make(chan []candidate, 1)
	go func() { done <- liveIn(discover.Discover(input)) }()
	select {
	case fresh.Candidates = <-done:
	case <-ctx.Done():
		e.Outdated = true
		return kept.Candidates, !kept.At.IsZero()
	}
	// Either failure only costs time.
	if time.Since(start) > slowDiscovery && exists(string(e.Home)) {
		data, _ := json.Marshal(fresh)
		_ = textfile.Replace(path, data)
	} else {
		_ = os.Remove(path)
	}
	return fresh.Candidates, true
}

func keptPath(dir home.Dir, root string) string {
	return dir.Path(filepath.Join("discovered", digest(root)+".json"))
}

func liveIn(found *discover.Map) []candidate {
	var live []candidate
	for _, g := range found.Guesses {
		if g.Suggested == discover.Production && (g.InProject || !g.Presumed) {
			live = append(live, candidate{g.Kind, g.Title, g.Sources, g.Entry(), g.InProject, g.Presumed || g.Environment != g.Suggested})
		}
	}
	return live
}

func digestOfFiles(folder string) string {
	entries, _ := os.ReadDir(folder) // discovery finds nothing in such a folder either
	var listing []byte
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			listing = fmt.Appendln(listing, info.Name(), info.Size(), info.ModTime().UnixNano())
		}
	}
	return digest(string(listing))
}

func digest(text string) string {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(text)) // a hash never fails to write
	return fmt.Sprintf("%016x", hash.Sum64())
}
