package policy

import (
	"strings"
	"time"
)

// The sorts of place in which an environment keeps a secret. They reach nothing, so they are not among its Identifiers.
const (
	NameSecretFile     NameKind = "secret file"
	NameSecretVariable NameKind = "secret variable"
	NameSecretVault    NameKind = "vault path"
)

// SecretPlaces lists the files, variables and vault paths in which the map says that the environment's secrets live.
func (e *Environment) SecretPlaces() []Identifier {
	var places []Identifier
	add := func(secret *Secret, capability Capability) {
		if secret == nil {
			return
		}
		for _, place := range []Identifier{
			{Kind: NameSecretFile, Name: secret.File}, {Kind: NameSecretVariable, Name: strings.Trim(secret.Env, "${}")},
			{Kind: NameSecretVault, Name: VaultPath(secret.Vault)},
		} {
			if place.Capability = capability; place.Name != "" {
				places = append(places, place)
			}
		}
	}
	for _, machine := range e.SSH {
		add(machine.Secret, CapSSH)
		add(&Secret{File: machine.KeyPath}, CapSSH)
	}
	for _, cluster := range e.Kubectl {
		add(cluster.Secret, CapKubectl)
	}
	for _, db := range e.Database {
		add(db.Secret, CapDatabase)
	}
	for _, repo := range e.GitOps {
		add(repo.Secret, CapDeploy)
	}
	for _, cloud := range e.Cloud {
		add(cloud.Secret, CapDeploy)
	}
	if e.SignIn != nil {
		add(e.SignIn.Secret, CapSignIn)
		add(&Secret{File: e.SignIn.StatePath}, CapSignIn)
	}
	return places
}

// VaultPath gives one spelling of a secret's path in a vault: without "vault:", a "#field" or the /data/ of Vault's API.
func VaultPath(path string) string {
	path, _, _ = strings.Cut(strings.TrimPrefix(path, "vault:"), "#")
	return strings.Trim(strings.Replace(path, "/data/", "/", 1), "/")
}

// ProtectSecrets reports whether a read that would show an agent a live secret is a violation.
func (l Layers) ProtectSecrets() Setting[bool] {
	return switchedOn(l.Global.Guard.ProtectSecrets, l.own().Guard.ProtectSecrets)
}

// DecideReveal gives the verdict on a read that would show an agent one of an environment's secrets.
func (l Layers) DecideReveal(env *Environment, capability Capability, now time.Time) Decision {
	if env.Kind != Live || !l.ProtectSecrets().Value {
		return l.Decide(env, capability, Read, now)
	}
	d := l.Decide(env, capability, Write, now)
	if d.Verdict == Warn { // a warning arrives only after the secret has been shown
		d.Verdict, d.SecondPerson = Ask, l.NeedsSecondPerson(env.Kind)
	}
	return d
}
