package discover

import (
	"path"
	"slices"
	"strings"

	"relaybay/pkg/policy"
)

// presumeOwnLive takes for live the machines, clusters and accounts that the user can sign in to, that are the project's, and that
// nothing gives a stage. Leaving one off the map would leave every change to it in silence.
func (f *finder) presumeOwnLive(all []*place) {
	has := f.stagesOf(all)
	for _, p := range all {
		sort := p.sightings[0].sort
		// Beside shop-prod, plain shop is a developer's.
		hasLiveTwin := has.twin[Production+" "+family(p)] || isAccount(sort) && has.login[Production+" "+sort]
		isOnlyUsed := !isOneOf(p.stage, "", Production) && !p.isNamedFor(p.stage) &&
			(isAccount(sort) && !has.login[p.stage+" "+sort] || p.isMostlyUnmarked() && !has.login[Production+" "+sort])
		wasShared := p.shared
		if (p.shared || (p.stage == "" || isOnlyUsed) && !hasLiveTwin) && f.isOwnLogin(p) {
			p.stage, p.why, p.shared = Production, "the project's own, and nothing gives it another stage", false
		}
		if p.stage != Production || p.alsoIn != "" || p.isNamedFor(Production) || has.login[Staging+" "+sort] && !wasShared {
			continue
		}
		switch {
		case isAccount(sort) && (wasShared || has.stage[Staging] || f.hasOtherStage):
			p.alsoIn, p.why = Staging, "the project's only account there, so it holds every stage"
		case sort == sortKubectl && p.sightings[0].part == "" && (isOnlyUsed || f.hasStagingManifests):
			p.alsoIn, p.why = Staging, "the project's only cluster, and no namespace parts staging from production"
		}
	}
}

// stagesFound says what the project's places have been given so far.
type stagesFound struct {
	// stage is by stage alone, twin by stage and family, and login by stage and sort, for what is surely of that stage.
	stage, twin, login map[string]bool
}

func (f *finder) stagesOf(all []*place) stagesFound {
	has := stagesFound{map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, p := range all {
		if f.tieOf(p) == "" {
			continue
		}
		has.stage[p.stage], has.twin[p.stage+" "+family(p)] = true, true
		if first := p.sightings[0]; first.home && !p.onlyLabelled() || p.isNamedFor(p.stage) {
			has.login[p.stage+" "+first.sort] = true
		}
	}
	return has
}

// isMostlyUnmarked reports whether most of the project's files that name a place give it no stage, as when one of many sites on it is for tests.
func (p *place) isMostlyUnmarked() bool {
	marked, unmarked := map[string]bool{}, map[string]bool{}
	for _, s := range p.sightings {
		if s.hint.stage != "" {
			marked[s.source] = true
		} else if !s.home && !s.inProse {
			unmarked[s.source] = true
		}
	}
	return len(unmarked) > 2*len(marked)
}

// isOwnLogin reports whether the user's settings lead to a place that the project names, or that is named for it or its owner alone.
func (f *finder) isOwnLogin(p *place) bool {
	isOwn, isLogin := p.inProject(), false
	for _, s := range p.sightings {
		all := words(strings.Join(s.names, " "))
		if hasAny(all, "ci", "build", "builder", "runner", "jenkins", "personal", "playground", "lab", "scratch", "nas", "vpn") {
			return false
		}
		isLogin = isLogin || s.home && (isAccount(s.sort) || isOneOf(s.sort, "ssh", sortKubectl))
		isOwn = isOwn || s.tie != "" || len(s.names) > 0 && f.names.isMadeOfOwnWords(s.names[0]) ||
			s.sort == "ssh" && !isHosting(s.host) && strings.Contains(s.host, ".") && f.names.sharedWord(domainOf(s.host)) != ""
	}
	return isOwn && isLogin
}

// plainTwins takes the app or project shop-staging to imply shop, where nothing at that provider is marked live.
func plainTwins(places []*place) (implies []*place) {
	for _, p := range places {
		s := p.sightings[0]
		if p.stage != Staging || !isOneOf(s.sort, "heroku", "scalingo", "gigalixir", "dokku", "fly", "gcp", "firebase") || len(s.names) == 0 {
			continue
		}
		cut := strings.LastIndexByte(s.names[0], '-')
		plain := s.names[0][:max(cut, 0)]
		isSettled := slices.ContainsFunc(places, func(other *place) bool {
			return other.sightings[0].host == s.sort+" "+plain || other.sightings[0].sort == s.sort && other.speaksFor(Production)
		})
		if plain != "" && isStageName(s.names[0][cut+1:]) && !isSettled {
			entry := policy.Environment{Cloud: []policy.Cloud{{Provider: s.sort, ID: plain}}}
			implies = append(implies, implied(s, entry, "the unmarked twin of "+s.names[0]))
		}
	}
	return implies
}

// notePlatform notes a file that only a platform reads. Most of them build from the repository.
func (f *finder) notePlatform(name string) {
	switch path.Base(name) {
	case "scalingo.json", "railway.json", "railway.toml", "apphosting.yaml", "apprunner.yaml":
		f.hostedBy = name
	}
}

// hostedBranch takes such a platform to deploy the default branch, where no branch is known to deploy.
func (f *finder) hostedBranch(places []*place) []*place {
	isKnown := func(p *place) bool {
		entries := p.sightings[0].entry.GitOps
		return len(entries) > 0 && (p.stage == Production || entries[0].Branch == f.defaultBranch())
	}
	if f.hostedBy == "" || f.origin() == "" || slices.ContainsFunc(places, isKnown) {
		return nil
	}
	entry := policy.Environment{GitOps: []policy.GitOps{{Repository: f.origin(), Branch: f.defaultBranch()}}}
	return []*place{implied(&sighting{scope: scope{source: f.hostedBy}}, entry, "its platform deploys the default branch")}
}
