package node

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"relaybay/internal/api"
	"relaybay/internal/node/membership"
	"relaybay/pkg/access"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
	"relaybay/pkg/spool"
	"relaybay/pkg/textfile"
)

// feedFile holds the last feed that the server gave, from which the snapshot can be rebuilt offline.
const feedFile = "feed.json"

// ownMark ends the slug, in the snapshot, of this machine's own project where the team has an unrelated one of that name.
const ownMark = "~local"

// Feed gives the last feed that the server gave.
func (t *Team) Feed() (*api.Feed, error) {
	feed := &api.Feed{}
	data, err := os.ReadFile(membership.Path(t.node.home, feedFile))
	if err == nil {
		err = json.Unmarshal(data, feed)
	}
	if err != nil {
		return feed, fmt.Errorf("cannot read the team's maps: %w; `relaybay sync` fetches them again", err)
	}
	return feed, nil
}

func (n *Node) saveFeed(feed *api.Feed) error {
	data, err := json.Marshal(feed)
	if err != nil {
		return err
	}
	return textfile.Replace(membership.Path(n.home, feedFile), data)
}

// Fetch puts the server's feed in force if it has changed. With wait, it first waits a while for it to change.
func (t *Team) Fetch(ctx context.Context, wait bool) error {
	if t.unpublished.Load() {
		if err := t.node.Republish(ctx); err != nil {
			return err
		}
		t.unpublished.Store(false)
	}
	known, _ := t.Feed() // one that cannot be read has no tag, and is fetched anew
	feed, err := t.Client.Feed(ctx, known.Tag, wait)
	if feed == nil || err != nil {
		return err
	}
	saved := false
	err = t.node.republish(ctx, func() error {
		if err := t.Current(); err != nil {
			return err
		}
		// Another process may have fetched a later feed meanwhile. If none has, even an earlier revision holds: a backup was restored.
		if other, _ := t.Feed(); other.Tag != known.Tag && other.Revision >= feed.Revision {
			return nil
		}
		saved = true
		return t.node.saveFeed(feed)
	})
	if err != nil && saved {
		t.unpublished.Store(true)
	}
	return err
}

// withTeam adds the team's feed to the contents of this machine's own store. A feed that cannot be read is an error,
// so that the last snapshot stays in force.
func (n *Node) withTeam(own snapshot.Contents) (snapshot.Contents, error) {
	team, err := n.Team()
	if team == nil {
		return own, err
	}
	feed, err := team.Feed()
	if err != nil {
		return own, err
	}
	own.Policy = policy.OnMachine(feed.Maps.Policy, own.Policy)
	own.Projects = mergeProjects(feed.Maps.Projects, own.Projects)
	own.Records = maps.Clone(own.Records)
	// Whatever token an agent shows here, it is this machine's person's.
	maps.DeleteFunc(own.Records, func(key string, _ []byte) bool { return strings.HasPrefix(key, snapshot.PersonKeyPrefix) })
	own.Records[snapshot.PersonKey(access.Holder{})] = []byte(feed.Own.Person)
	for key, record := range feed.Own.Records {
		own.Records[key] = snapshot.MergeAgents(record, own.Records[key])
	}
	return own, nil
}

// mergeProjects lists the machine's own projects and then the team's. The team's version of a project replaces the machine's,
// and no project of the machine's takes a checkout away from one of the team's.
func mergeProjects(team, own []policy.Project) []policy.Project {
	var merged []policy.Project
	for _, project := range own {
		i := slices.IndexFunc(team, func(theirs policy.Project) bool { return theirs.Slug == project.Slug })
		if i >= 0 && sameProject(&team[i], &project) {
			team[i].Root = project.Root
			continue
		}
		if i >= 0 {
			project.Slug += ownMark
		}
		if slices.ContainsFunc(team, func(theirs policy.Project) bool {
			return theirs.Origin != "" && theirs.Origin == project.Origin && theirs.Folder == project.Folder
		}) {
			project.Root, project.Origin = "", ""
		}
		merged = append(merged, project)
	}
	return append(merged, team...)
}

// sameProject tells two versions of a project from two projects that happen to share a slug.
// Where either has no remote, they must share a name of something live.
func sameProject(a, b *policy.Project) bool {
	if a.Origin != "" && b.Origin != "" {
		return a.Origin == b.Origin
	}
	names := map[policy.Identifier]bool{}
	for i := range a.Environments {
		for _, id := range a.Environments[i].Identifiers() {
			names[id] = a.Environments[i].Kind == policy.Live && id.Kind != policy.NameStage
		}
	}
	return slices.ContainsFunc(b.Environments, func(env policy.Environment) bool {
		return slices.ContainsFunc(env.Identifiers(), func(id policy.Identifier) bool { return names[id] })
	})
}

// OwnProjects names this machine's own projects: those in whose place the team's version holds, and those that stay private.
func (t *Team) OwnProjects(ctx context.Context) (replaced, private []string, err error) {
	feed, err := t.Feed()
	if err != nil {
		return nil, nil, err
	}
	own, err := t.node.Contents(ctx)
	for i := range own.Projects {
		project := &own.Projects[i]
		if theirs := feed.Maps.Project(project.Slug); theirs != nil && sameProject(theirs, project) {
			replaced = append(replaced, project.Slug)
		} else {
			private = append(private, project.Slug)
		}
	}
	return replaced, private, err
}

// doneWith gives those of the machine's claims that the team's feed no longer offers, and that no hook can still hold a snapshot of.
func (t *Team) doneWith(claims []string) []string {
	feed, err := t.Feed()
	if err != nil {
		return nil
	}
	offered := bytes.Join(slices.Collect(maps.Values(feed.Own.Records)), nil)
	return slices.DeleteFunc(claims, func(claim string) bool {
		return bytes.Contains(offered, []byte(claim)) || spool.ClaimedSince(t.node.home, claim, time.Now().Add(-time.Hour))
	})
}
