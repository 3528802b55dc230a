package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"relaybay/internal/node"
	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// refuseUnknownNames keeps a typo from passing for a quiet journal.
// A name that only the journal still knows is no typo, since that outlives projects and agents.
func refuseUnknownNames(ctx context.Context, s *node.Session, filter store.Filter) error {
	projects, err := s.Projects(ctx, "", 0)
	if err != nil {
		return err
	}
	var slugs, environments []string
	for _, project := range projects {
		slugs = append(slugs, project.Slug)
		environments = append(environments, config.EnvironmentNames(project.Map())...)
	}
	agents, err := likelyAgents(ctx, s, filter.Agent)
	if err != nil {
		return err
	}

	for _, flag := range []struct {
		noun, name string
		known      []string
		alone      store.Filter
	}{
		{"project", filter.Project, slugs, store.Filter{Project: filter.Project}},
		{"environment", filter.Environment, environments, store.Filter{Environment: filter.Environment}},
		{"agent", filter.Agent, agents, store.Filter{Agent: filter.Agent}},
	} {
		name := strings.TrimSpace(flag.name)
		if name == "" || slices.ContainsFunc(flag.known, func(known string) bool { return strings.EqualFold(known, name) }) {
			continue
		}
		flag.alone.Limit = 1
		page, err := s.Journal(ctx, flag.alone)
		if err != nil {
			return err
		}
		if len(page.Events) == 0 {
			return fmt.Errorf("no %s of that name is registered or in the journal; %s", flag.noun, adviseName(flag.noun, name, flag.known))
		}
	}
	return nil
}

// likelyAgents gives the slug if it is that of an agent which the caller may see, and otherwise those of the newest.
func likelyAgents(ctx context.Context, s *node.Session, slug string) (slugs []string, err error) {
	if slug = strings.TrimSpace(slug); slug == "" {
		return nil, nil
	}
	if _, err := s.Agent(ctx, slug); err == nil {
		return []string{slug}, nil
	}
	agents, err := s.Agents(ctx, store.AgentFilter{Limit: store.MaxPage})
	for _, agent := range agents {
		slugs = append(slugs, agent.Slug)
	}
	return slugs, err
}

// adviseName spells out a few names, and for more or none gives the command that lists them.
func adviseName(noun, typed string, known []string) string {
	const mostSpelledOut = 12
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	if len(known) > 0 && len(known) <= mostSpelledOut {
		return config.Suggest(typed, known)
	}
	advice := fmt.Sprintf("`relaybay %s list` shows them", strings.Replace(noun, "environment", "env", 1))
	if near := config.Nearest(typed, known); near != "" {
		return fmt.Sprintf("did you mean %q? (%s)", near, advice)
	}
	return advice
}
