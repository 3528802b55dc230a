package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"relaybay/pkg/config"
	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

const (
	jsonType        = "application/json"
	aboutResource   = "Every environment with its hosts, kube contexts, databases, effective levels, and who changed what when."
	resourcesListed = 200
)

type environmentMap struct {
	Project      string                      `json:"project"`
	Name         string                      `json:"name,omitempty"`
	Mode         policy.Setting[policy.Mode] `json:"mode"`
	Environments []environmentDetail         `json:"environments"`
}

type environmentDetail struct {
	Name          string                                             `json:"name"`
	Kind          policy.Kind                                        `json:"kind"`
	BaseURL       string                                             `json:"base_url,omitempty"`
	Notes         string                                             `json:"notes,omitempty"`
	Levels        map[policy.Capability]policy.Setting[policy.Level] `json:"effective_levels"`
	SignInAllowed bool                                               `json:"sign_in_allowed"`
	Unlocks       []policy.Unlock                                    `json:"unlocks,omitempty"`
	store.Stamp
	Access []accessEntry `json:"access"`
}

type accessEntry struct {
	Kind  string `json:"kind"`
	Value any    `json:"value"`
	store.Stamp
}

func environmentsTemplate() mcp.ResourceTemplate {
	return mcp.NewResourceTemplate(policy.ResourceURI("{slug}"), "Environments of a project",
		mcp.WithTemplateDescription(aboutResource), mcp.WithTemplateMIMEType(jsonType))
}

// listResources lists each project concretely, this folder's first, because Claude Code never lists templates.
// It runs on every request, so a project that was registered in mid-session shows up.
func (s *service) listResources(ctx context.Context, _ any, _ *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
	ctx = context.WithoutCancel(ctx)
	session, err := s.session(ctx, "", nil)
	if err != nil {
		return // a list has no place for the cause; every tool and read gives it
	}
	projects, _ := session.Projects(ctx, "", resourcesListed)
	if own, err := session.Choose(ctx, "", s.dir); err == nil {
		projects = slices.Insert(slices.DeleteFunc(projects, func(p *store.Project) bool { return p.Slug == own.Slug }), 0, own)
	}
	for _, project := range projects {
		result.Resources = append(result.Resources, mcp.NewResource(policy.ResourceURI(project.Slug), project.Slug+" environments",
			mcp.WithResourceDescription(aboutResource), mcp.WithMIMEType(jsonType)))
	}
}

func (s *service) readEnvironments(ctx context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
	ctx = context.WithoutCancel(ctx)
	slug, _ := request.Params.Arguments["slug"].([]string)
	session, err := s.session(ctx, strings.Join(slug, ""), nil)
	if err != nil {
		return nil, err
	}
	project, err := session.Project(ctx, strings.Join(slug, ""))
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("%w: no project of that name is registered; project_snapshot gives the URI", mcp.ErrResourceNotFound)
	}
	if err != nil {
		return nil, errors.New(config.ErrorText(err))
	}
	full := environmentMap{project.Slug, project.Name, project.Mode, []environmentDetail{}}
	for _, env := range project.Environments {
		detail := environmentDetail{env.Name, env.Kind, env.BaseURL, env.Notes, env.Effective, env.MaySignIn, env.Unlocks,
			env.Stamp, []accessEntry{}}
		for _, entry := range env.Entries {
			detail.Access = append(detail.Access, accessEntry{entry.Kind, entry.Value, entry.Stamp})
		}
		full.Environments = append(full.Environments, detail)
	}
	text, err := json.Marshal(full)
	return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: jsonType, Text: string(text)}}, err
}
