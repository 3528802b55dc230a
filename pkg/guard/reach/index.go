// Package reach says which environments a name belongs to.
package reach

import (
	"net/netip"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"relaybay/pkg/connection"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
	"relaybay/pkg/snapshot"
)

// Name is an identifier and the environment that lists it.
type Name = snapshot.Name

// Index is the registered names as seen from one folder.
type Index struct {
	snap *snapshot.Snapshot
	dir  string

	located   bool
	slug, top string
	// byKind holds the project's own names, since each package of a monorepo asks for them.
	byKind map[policy.NameKind][]Name
}

// New gives the index for a folder. It finds that folder's project only if a look-up needs it.
func New(snap *snapshot.Snapshot, dir string) *Index { return &Index{snap: snap, dir: dir} }

// Project gives the slug of the folder's project and the top of its checkout, or nothing.
func (x *Index) Project() (slug, top string) {
	if !x.located {
		x.located = true
		x.slug, x.top = x.snap.Locate(x.dir)
		x.top = filepath.ToSlash(x.top)
	}
	return x.slug, x.top
}

// Own gives the names of one kind in the folder's own project.
func (x *Index) Own(kind policy.NameKind) []Name { return slices.Clone(x.own(kind)) }

func (x *Index) own(kind policy.NameKind) []Name {
	names, isKnown := x.byKind[kind]
	if !isKnown {
		if x.byKind == nil {
			x.byKind = map[policy.NameKind][]Name{}
		}
		names = x.ownWhere(func(n Name) bool { return n.Kind == kind })
		x.byKind[kind] = names
	}
	return names
}

// UsesProvider reports whether the folder's project lists an id at one of some cloud providers.
func (x *Index) UsesProvider(providers ...string) bool {
	return slices.ContainsFunc(x.own(policy.NameCloud), func(n Name) bool { return slices.Contains(providers, n.Part) })
}

func (x *Index) ownWhere(wanted func(Name) bool) []Name {
	x.Project()
	return keep(x.snap.NamesAt(x.dir), wanted)
}

// Named gives the names of these kinds, in any project, that are spelled like text.
func (x *Index) Named(text string, kinds ...policy.NameKind) []Name {
	if text == "" || len(text) > maxNameBytes {
		return nil
	}
	return keep(x.snap.Names(text), func(n Name) bool { return slices.Contains(kinds, n.Kind) })
}

const maxNameBytes = 512

func keep(names []Name, wanted func(Name) bool) []Name {
	var kept []Name
	for _, name := range names {
		if wanted(name) {
			kept = append(kept, name)
		}
	}
	return kept
}

// prefer keeps the wanted names, unless there are none.
func prefer(names []Name, wanted func(Name) bool) []Name {
	if kept := keep(names, wanted); len(kept) > 0 {
		return kept
	}
	return names
}

// Narrow picks among environments that share a host or cluster, by database or namespace.
// Where the part belongs to none of them, or is not known, all remain and so the strictest counts.
func Narrow(names []Name, part string) []Name {
	if part == "" {
		return names
	}
	if exact := keep(names, func(n Name) bool { return strings.EqualFold(n.Part, part) }); len(exact) > 0 {
		return exact
	}
	// An environment that lists parts, none of them this one, gives way to one that lists the whole.
	return prefer(names, func(n Name) bool {
		return n.Part == "" && !slices.ContainsFunc(names, func(other Name) bool {
			return other.Part != "" && other.Project == n.Project && other.Environment == n.Environment
		})
	})
}

// Host gives the environments at a host, as policy.SplitAddress spells it. The port may be 0.
// The most exact entries win: the name, then wildcards, then address ranges, then a provider's name for it.
func (x *Index) Host(host string, port int) []Name {
	if port != 0 {
		if forwards := x.Named(host+":"+strconv.Itoa(port), policy.NameForward); len(forwards) > 0 {
			slug, _ := x.Project()
			local := x.loopback(host, port)
			if len(local) > 0 && !slices.ContainsFunc(forwards, func(n Name) bool { return n.Project == slug }) {
				return local // this project's own server has the port that another project forwards
			}
			return append(forwards, local...)
		}
	}
	if host == policy.Loopback {
		return x.loopback(host, port)
	}
	if names := x.Named(host, policy.NameHost); len(names) > 0 {
		return atPort(names, port)
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return x.inRange(address)
	}
	for rest, more := host, len(host) <= maxNameBytes; more; {
		_, rest, more = strings.Cut(rest, ".")
		if more {
			if names := x.Named("*."+rest, policy.NameHost); len(names) > 0 {
				return names
			}
		}
	}
	return x.AtProvider(host, host)
}

// atPort picks among the entries of one host. An entry without a port has the usual one of its kind.
// Where the port belongs to no entry, all remain.
func atPort(names []Name, port int) []Name {
	usual := usualUse(port)
	exact := keep(names, func(n Name) bool { return port != 0 && n.Port == port })
	if len(exact) == 0 {
		if !slices.ContainsFunc(names, func(n Name) bool { return n.Port == 0 && n.Capability == usual }) {
			return names
		}
		return keep(names, func(n Name) bool { return n.Port == 0 || n.Capability != usual })
	}
	return keep(names, func(n Name) bool {
		// A database of another name may be on this port too, and its name will decide.
		otherDatabase := n.Part != "" && !slices.ContainsFunc(exact, func(e Name) bool { return e.Part == n.Part })
		return n.Port == port || n.Port == 0 && (usual != "" || otherDatabase)
	})
}

// usualUse gives the capability whose clients take a port by default, or "".
func usualUse(port int) policy.Capability {
	switch port {
	case 22:
		return policy.CapSSH
	case 80, 443:
		return policy.Default
	}
	if connection.DatabaseOnPort(port) != "" {
		return policy.CapDatabase
	}
	return ""
}

func (x *Index) loopback(host string, port int) []Name {
	return keep(x.own(policy.NameHost), func(n Name) bool { return n.Name == host && n.Port == port && port != 0 })
}

func (x *Index) inRange(address netip.Addr) []Name {
	var best []Name
	bits := -1
	for _, name := range x.snap.Ranges() {
		prefix, err := netip.ParsePrefix(name.Name)
		if err != nil || !prefix.Contains(address.Unmap()) || prefix.Bits() < bits {
			continue
		}
		if prefix.Bits() > bits {
			best, bits = nil, prefix.Bits()
		}
		best = append(best, name)
	}
	return best
}

// Cluster gives the environments that list a cluster by the address of its API.
func (x *Index) Cluster(server string) []Name {
	return x.Named(policy.ClusterName(server), policy.NameCluster)
}

// Stage gives the environments of this project that a tool selects by a name.
func (x *Index) Stage(stage string) []Name {
	if stage == "" {
		return nil
	}
	return keep(x.Own(policy.NameStage), func(n Name) bool { return strings.EqualFold(n.Name, stage) })
}

// Path gives the environments of this project whose folders hold a file or folder, the innermost only.
func (x *Index) Path(file string) []Name {
	var best []Name
	file = hostpath.Fold(file)
	for _, name := range x.Own(policy.NamePath) {
		folder := hostpath.Fold(hostpath.Join(x.top, name.Name))
		if file != folder && !strings.HasPrefix(file, folder+"/") && !policy.Wildcard(folder, file) {
			continue
		}
		if len(best) > 0 && len(name.Name) > len(best[0].Name) {
			best = nil
		}
		if len(best) == 0 || len(name.Name) == len(best[0].Name) {
			best = append(best, name)
		}
	}
	return best
}

// Branch gives the environments that deploy from a branch of a repository. With no branch, those of any.
func (x *Index) Branch(repository, branch string) []Name {
	return keep(x.Named(repository, policy.NameRepository), func(n Name) bool {
		return branch == "" || n.Part == "" || policy.Wildcard(n.Part, branch) || policy.Wildcard(branch, n.Part)
	})
}

// Configured gives the names in the folder's own project at which a program of some capability can be aimed.
// Kind and provider narrow that where they are known. A plain request can go anywhere, so it has none.
func (x *Index) Configured(capability policy.Capability, kind policy.NameKind, provider string) []Name {
	return x.ownWhere(func(n Name) bool {
		switch {
		case n.Kind == policy.NameCloud:
			return (kind == "" && capability == policy.CapDeploy || kind == n.Kind) && sameProvider(provider, n.Part)
		case kind == policy.NameContext:
			return n.Kind == policy.NameContext || n.Kind == policy.NameCluster
		case kind == policy.NameStage:
			return n.Kind == kind
		}
		return n.Capability == capability && capability != policy.Default && n.Kind != policy.NameVariable && n.Kind != policy.NameServer
	})
}

// everydayVariables are set in most projects, to whatever is at hand.
const everydayVariables = `DATABASE_URL DIRECT_URL DB_URL DB_HOST DB_PASSWORD POSTGRES_URL POSTGRES_PASSWORD PGPASSWORD PGHOST
	MYSQL_URL MYSQL_PWD REDIS_URL MONGO_URL MONGO_URI MONGODB_URI MONGODB_URL`

// Variable gives the environments whose secret lives in a variable. Everyday says that the name
// alone proves little, so that a value, where one is seen, must decide instead.
func (x *Index) Variable(name string) (names []Name, everyday bool) {
	names = keep(x.Named(name, policy.NameVariable), func(n Name) bool { return n.Name == name })
	if len(names) == 0 {
		return nil, false
	}
	slug, _ := x.Project()
	own := func(n Name) bool { return n.Project == slug }
	if lexicon.In(everydayVariables, name) {
		return keep(names, own), true
	}
	names = prefer(names, own)
	return names, slices.ContainsFunc(names, func(n Name) bool { return n.Environment != names[0].Environment })
}
