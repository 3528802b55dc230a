package discover

import (
	"cmp"
	"slices"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
)

// Map is a guess at a project's environments, for a person to correct.
type Map struct {
	Slug    string
	Guesses []*Guess
	// Skipped says what could not be read.
	Skipped []string
}

// Guess is one entry of an access map, and the environment that it seems to belong to.
type Guess struct {
	// Kind is the entry's key in relaybay.toml, and Title what it points at.
	Kind, Title string
	// Environment is empty for an entry that is only offered.
	Environment string
	// Suggested is the environment that its names speak for, if any.
	Suggested string
	Why       string
	Sources   []string
	// Untied says that it was found outside the project, and that nothing ties it to the project.
	Untied bool
	// InProject says that a file of the project names it, and not only the user's own settings.
	InProject bool
	// Presumed says that nothing marks it as live: it is taken to be, as the only one or the unmarked twin of a test one.
	Presumed bool

	entry policy.Environment
}

// Entry gives an environment that holds just this entry.
func (g *Guess) Entry() policy.Environment { return g.entry }

func title(entry *policy.Environment) string {
	if entry.BaseURL != "" {
		return entry.BaseURL
	}
	first := config.Entries(entry)[0]
	if db, ok := first.Value.(policy.Database); ok && db.Host+db.PortForward == "" && db.Secret != nil {
		return "$" + db.Secret.Env
	}
	return first.Title()
}

// NewGuess makes a guess of an environment that holds one entry, or says why the entry cannot be stored.
func NewGuess(entry policy.Environment, global policy.Policy) (*Guess, error) {
	entry.Name, entry.Kind = Production, policy.Live
	project := policy.Project{Slug: "guess", Environments: []policy.Environment{entry}}
	if err := config.CheckProject(&project, global); err != nil {
		return nil, err
	}
	guess := &Guess{Kind: sortSite, entry: project.Environments[0]}
	guess.Title = title(&guess.entry)
	if entry.BaseURL == "" {
		guess.Kind = config.Entries(&guess.entry)[0].Kind
	}
	return guess, nil
}

func (f *finder) guesses() []*Guess {
	places, tiedLive := f.places(), map[string]bool{}
	for _, p := range places {
		for _, s := range p.sightings {
			if s.sort != sortStage && p.stage == Production && f.tieOf(p) != "" {
				tiedLive[s.sort] = true
			}
		}
	}
	var all []*Guess
	for _, p := range places {
		first, untied := p.sightings[0], f.tieOf(p) == ""
		// What is plainly someone else's stays out of a file that the team will share. What may well be this
		// project's goes in, since leaving live unguarded is the worse mistake.
		likely := p.stage == Production && (first.namesNobody() || f.uses[first.sort] && !tiedLive[first.sort]) ||
			p.stage != Local && f.uses[first.sort] && first.namesNobody()
		for _, guess := range f.guessesAt(p) {
			guess.Suggested, guess.Why, guess.Untied = p.stage, p.why, untied
			guess.InProject, guess.Presumed = p.inProject(), p.stage == Production && !p.speaksFor(Production)
			if (!untied || likely) && !p.isOnlyMentioned() {
				guess.Environment = p.stage
			}
			all = append(all, guess)
			if other := *guess; p.alsoIn != "" && guess.Environment != "" {
				other.Environment, other.Suggested = p.alsoIn, p.alsoIn
				all = append(all, &other)
			}
		}
	}
	return all
}

// guessesAt gives one guess for each distinct entry of a place.
func (f *finder) guessesAt(p *place) []*Guess {
	var all []*Guess
	isSite := slices.ContainsFunc(p.sightings, func(s *sighting) bool { return s.sort == sortSite })
	byEntry := map[string]*Guess{}
	for _, s := range p.sightings {
		if s.sort == sortHost && (isSite || p.stage == "" && !p.shared) {
			continue
		}
		key := s.sort + " " + title(&s.entry)
		guess := byEntry[key]
		if guess == nil {
			var err error
			if guess, err = NewGuess(s.entry, f.Global); err != nil {
				continue // it looks like a secret, or is not a name at all
			}
			if same := byEntry[guess.Kind+guess.Title]; same != nil {
				guess = same
			} else {
				all = append(all, guess)
			}
			byEntry[key], byEntry[guess.Kind+guess.Title] = guess, guess
		}
		if !slices.Contains(guess.Sources, s.source) {
			guess.Sources = append(guess.Sources, s.source)
		}
		if len(guess.entry.Database) == 1 && len(s.entry.Database) == 1 {
			known, more := &guess.entry.Database[0], s.entry.Database[0]
			known.PortForward, known.Type = cmp.Or(known.PortForward, more.PortForward), cmp.Or(known.Type, more.Type)
			known.Secret = cmp.Or(known.Secret, more.Secret)
		}
	}
	return all
}

// Environments lists the environments of the map, local first. Production is always among them.
func (m *Map) Environments() []string {
	names := []string{Production}
	for _, guess := range m.Guesses {
		// The name of a stage alone is no sign of a place: every Rails project has development and test.
		if guess.Environment != "" && (guess.Kind != sortStage || guess.Environment == Staging) {
			names = append(names, guess.Environment)
		}
	}
	slices.SortFunc(names, compareStages)
	return slices.Compact(names)
}

// In lists the guesses of an environment, or with "" those that are only offered, in the order of an access map.
func (m *Map) In(environment string) []*Guess {
	guesses := slices.DeleteFunc(slices.Clone(m.Guesses), func(g *Guess) bool { return g.Environment != environment })
	slices.SortStableFunc(guesses, func(a, b *Guess) int {
		return slices.Index(config.EntryKinds, a.Kind) - slices.Index(config.EntryKinds, b.Kind)
	})
	return guesses
}

// FoundLive reports whether anything more than the name of a stage is live.
func (m *Map) FoundLive() bool {
	return slices.ContainsFunc(m.In(Production), func(g *Guess) bool { return g.Kind != sortStage })
}

// Project gives the map as it now stands.
func (m *Map) Project() *policy.Project {
	project := &policy.Project{Slug: m.Slug}
	for _, name := range m.Environments() {
		env := policy.Environment{Name: name, Kind: KindOf(name)}
		env.Stages = map[string][]string{Production: {Production, "prod"}, Staging: {Staging}}[name]
		for _, guess := range m.In(name) {
			guess.addTo(&env)
		}
		project.Environments = append(project.Environments, env)
	}
	return project
}

func (g *Guess) addTo(env *policy.Environment) {
	entry := g.entry
	if host, _ := policy.SplitAddress(entry.BaseURL); env.BaseURL != "" && host != "" && !isLoopback(host) {
		entry.Hosts = []string{host}
	}
	env.BaseURL = cmp.Or(env.BaseURL, entry.BaseURL)
	env.Stages, env.Hosts, env.Paths = merge(env.Stages, entry.Stages), merge(env.Hosts, entry.Hosts), merge(env.Paths, entry.Paths)
	env.SSH, env.Kubectl, env.MCP = merge(env.SSH, entry.SSH), merge(env.Kubectl, entry.Kubectl), merge(env.MCP, entry.MCP)
	env.Database, env.GitOps = merge(env.Database, entry.Database), merge(env.GitOps, entry.GitOps)
	env.Cloud = merge(env.Cloud, entry.Cloud)
}

func merge[T comparable](list, more []T) []T {
	for _, item := range more {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
