package snapshot

import (
	"path"
	"path/filepath"

	"relaybay/pkg/hostpath"
	"relaybay/pkg/policy"
)

// The keys under which the places of live secrets are found: one for each place, and one for all of a project's.
const (
	keySecretPlace = "secret:"
	keyOwnSecrets  = "secrets:"
)

// secretKey finds a file by its own name, since its folder can be written in several ways.
func secretKey(kind policy.NameKind, name string) string {
	if kind == policy.NameSecretFile {
		name = hostpath.Fold(path.Base(filepath.ToSlash(name)))
	}
	return keySecretPlace + string(kind) + ":" + name
}

func (c *compiler) secretPlaces(project string, env *policy.Environment) {
	if env.Kind != policy.Live {
		return
	}
	for _, place := range env.SecretPlaces() {
		fields := Name{place, project, env.Name}.fields()
		c.add(secretKey(place.Kind, place.Name), fields...)
		c.add(keyOwnSecrets+project, fields...)
	}
}

// SecretPlaces gives the places of live secrets, in any project, that have a name. For a file only its last part is compared.
func (s *Snapshot) SecretPlaces(kind policy.NameKind, name string) []Name {
	return s.names(secretKey(kind, name))
}

// ProjectSecretPlaces gives the places of one project's live secrets.
func (s *Snapshot) ProjectSecretPlaces(slug string) []Name { return s.names(keyOwnSecrets + slug) }
