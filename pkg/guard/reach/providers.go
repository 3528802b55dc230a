package reach

import (
	"slices"
	"strings"

	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// providers holds the ways in which each provider's name is written, and the domains of its API and its apps.
var providers = []struct{ names, domains string }{
	{"aws amazon s3", "amazonaws.com"},
	{"gcp google gcloud firebase", "googleapis.com firebaseio.com web.app firebaseapp.com appspot.com cloudfunctions.net"},
	{"azure az", "azure.com azurewebsites.net windows.net"},
	{"heroku", "heroku.com herokuapp.com"},
	{"fly fly.io flyio", "fly.io fly.dev machines.dev"},
	{"vercel", "vercel.com vercel.app"},
	{"netlify", "netlify.com netlify.app"},
	{"railway", "railway.app railway.com"},
	{"supabase", "supabase.co supabase.com"},
	{"cloudflare wrangler", "cloudflare.com workers.dev pages.dev"},
	{"digitalocean do", "digitalocean.com"},
	{"render", "render.com onrender.com"},
	{"neon", "neon.tech"},
	{"planetscale", "planetscale.com psdb.cloud"},
	{"turso", "turso.tech turso.io"},
	{"hetzner hcloud", "hetzner.cloud"},
	{"mongodb index", "mongodb.com mongodb.net"},
}

// family gives all the names of a provider, or "" for one that is not known.
func family(provider string) string {
	for _, p := range providers {
		if lexicon.In(p.names, provider) {
			return p.names
		}
	}
	return ""
}

// Cloud gives the environments that have an id at a provider. Only an id listed under another
// known provider is left out, so a provider's name that is misspelt or empty still guards.
func (x *Index) Cloud(provider, id string) []Name {
	return keep(x.Named(id, policy.NameCloud), func(n Name) bool {
		if id == "default" { // AWS's default profile serves every project on the machine
			slug, _ := x.Project()
			return n.Project == slug && provider == n.Part
		}
		return sameProvider(provider, n.Part)
	})
}

func sameProvider(one, other string) bool {
	return family(one) == "" || family(other) == "" || family(one) == family(other)
}

// AtProvider gives the environments whose ids stand in text, where host is that id's provider.
func (x *Index) AtProvider(host, text string) []Name {
	labels := strings.Split(host, ".")
	if len(labels) < 2 {
		return nil
	}
	domain, owner := strings.Join(labels[len(labels)-2:], "."), labels[len(labels)-2]
	var names []Name
	for token := range tokens(text) {
		candidates := []string{token}
		if strings.Contains(token, ".") && len(token) <= maxNameBytes {
			candidates = append(candidates, strings.Split(token, ".")...)
		}
		for _, candidate := range candidates {
			for _, name := range x.Named(candidate, policy.NameCloud) {
				if (name.Part == owner || servedAt(name.Part, domain)) && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	return names
}

func servedAt(provider, domain string) bool {
	for _, p := range providers {
		if lexicon.In(p.names, provider) && lexicon.In(p.domains, domain) {
			return true
		}
	}
	return false
}
