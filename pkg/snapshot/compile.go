package snapshot

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/policy"
)

// Contents is everything that the hook needs from the store.
type Contents struct {
	// Policy is the last global policy that compiled.
	Policy policy.Policy
	// PolicyText is policy.toml as PolicyText last read it, broken or not. It is how an edit is noticed.
	PolicyText string
	// PolicyProblem says what is wrong with PolicyText, if anything.
	PolicyProblem string
	// Projects are listed newest first. Of two that share a folder, the older has it.
	Projects []policy.Project
	// Records holds further keyed records, read back with Snapshot.Record.
	Records map[string][]byte
	Source  Source
}

// Keys of the table. The records that every call reads are plain text, since JSON costs reflection.
const (
	keyState   = "state"    // policy.toml's fingerprint, the number of projects, whether any has a Folder, the policy's problem
	keySlugs   = "slugs"    // every project's slug
	keyFolders = "folders"  // each Folder that some project has
	keyMap     = "map:"     // + slug: the whole project, which the hook never reads
	keyFile    = "file:"    // + a relaybay.toml's fingerprint: the slug that it was applied as
	keyPolicy  = "policy"   // the global policy
	keyProject = "project:" // + slug: a projectRecord
	keyRoot    = "root:"    // + folder: the members that are registered there
	keyOrigin  = "origin:"  // + a repository's path on its host: the members that have such an origin
	keyName    = "name:"    // + lower-case name: the Names that hold from any folder
	keyOwn     = "own:"     // + slug: all the Names of one project
	keyRule    = "rule:"    // + program or "*": present when some owner's rule may cover it
	keyRecord  = "record:"  // + key: one of Contents.Records

	// anyRange stands for every address range in the index, since an address cannot be looked up among ranges.
	anyRange = "/"
	// anyFile and anyContainer do the same for what a command can reach without naming it.
	anyFile, anyContainer = "/files", "/containers"
)

// projectRecord leaves out the access entries, which are indexed as Names.
type projectRecord struct {
	Name, Root, Origin, Folder string
	Policy                     json.RawMessage `json:",omitempty"`
	Environments               []environmentRecord
}

type environmentRecord struct {
	Name    string
	Kind    policy.Kind
	BaseURL string
	Level   policy.Level
	Levels  map[policy.Capability]policy.Level
	Unlocks []policy.Unlock
}

type compiler struct {
	records map[string][]byte
	err     error
}

func newCompiler() *compiler { return &compiler{records: map[string][]byte{}} }

func compile(contents Contents) ([]byte, error) { return newCompiler().compile(contents) }

func (c *compiler) compile(contents Contents) ([]byte, error) {
	c.records[keyPolicy], c.records[keySource] = c.policy(contents.Policy), contents.Source.record()
	var folders []string
	for i := range slices.Backward(contents.Projects) {
		project := &contents.Projects[i]
		c.project(project)
		c.place(project)
		if project.Folder != "" {
			folders = append(folders, project.Folder)
		}
	}
	slices.Sort(folders)
	c.add(keyFolders, slices.Compact(folders)...)
	c.records[keyState] = fmt.Appendf(nil, "%s\n%d\n%t\n%s",
		fingerprint(contents.PolicyText), len(contents.Projects), len(folders) > 0, contents.PolicyProblem)
	for key, value := range contents.Records {
		c.records[keyRecord+key] = value
	}
	return encodeTable(c.records), c.err
}

// add appends fields to a record.
func (c *compiler) add(key string, fields ...string) {
	for _, field := range fields {
		c.records[key] = appendField(c.records[key], []byte(field))
	}
}

func (c *compiler) json(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		c.err = fmt.Errorf("cannot compile the snapshot: %w", err)
	}
	return data
}

// policy indexes a policy's rules, and gives nothing for an empty one so that the hook decodes nothing.
func (c *compiler) policy(p policy.Policy) []byte {
	for _, rule := range p.Rules {
		program, _ := rule.Words()
		if strings.Contains(program, "*") {
			program = "*"
		}
		c.records[keyRule+program] = []byte{1}
	}
	if data := c.json(p); string(data) != "{}" {
		return data
	}
	return nil
}

func (c *compiler) project(p *policy.Project) {
	record := projectRecord{Name: p.Name, Root: p.Root, Origin: p.Origin, Folder: p.Folder, Policy: c.policy(p.Policy)}
	for i := range p.Environments {
		env := &p.Environments[i]
		record.Environments = append(record.Environments,
			environmentRecord{env.Name, env.Kind, env.BaseURL, env.Level, env.Levels, env.Unlocks})
		for _, id := range env.Identifiers() {
			c.name(Name{id, p.Slug, env.Name})
		}
		c.secretPlaces(p.Slug, env)
	}
	c.records[keyProject+p.Slug] = c.json(record)
	c.records[keyMap+p.Slug] = c.json(p)
	c.add(keySlugs, p.Slug)
}

func (c *compiler) name(n Name) {
	c.add(keyOwn+n.Project, n.fields()...)
	if key, global := indexKey(n.Identifier); global {
		c.add(keyName+key, n.fields()...)
	}
}

// place indexes the ways in which a folder is known to be the project's.
func (c *compiler) place(p *policy.Project) {
	host, path, _ := strings.Cut(p.Origin, "/")
	if p.Root != "" {
		c.add(keyRoot+p.Root, p.Slug, p.Folder, host)
	}
	if p.Origin != "" {
		c.add(keyOrigin+path, p.Slug, p.Folder, host)
	}
	// After an edit of live through another door, the file is no longer what is registered.
	if text, live, _ := strings.Cut(p.FileDigest, "-"); text != "" && live == liveFingerprint(p) {
		c.records[keyFile+text] = []byte(p.Slug)
	}
}

// indexKey says under which key a name is found from any folder. Stages, paths and this machine's
// ports mean something only inside their own project; a port forward is guarded everywhere.
func indexKey(id policy.Identifier) (key string, global bool) {
	switch {
	case id.Kind == policy.NameRange:
		return anyRange, true
	case id.Kind == policy.NameFile:
		return anyFile, true
	case id.Kind == policy.NameContainer:
		return anyContainer, true
	case id.Kind == policy.NameServer:
		return policy.ServerKey(id.Name), true
	case id.Kind == policy.NameForward:
		return id.Name + ":" + strconv.Itoa(id.Port), true
	case id.Kind == policy.NameStage, id.Kind == policy.NamePath, id.Name == policy.Loopback:
		return "", false
	}
	return strings.ToLower(id.Name), true
}

func fingerprint(text string) string {
	h := fnv.New64a()
	_, _ = h.Write([]byte(text)) // a hash never fails to write
	return strconv.FormatUint(h.Sum64(), 16)
}
