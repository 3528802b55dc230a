package snapshot

import (
	"strconv"
	"strings"

	"relaybay/pkg/policy"
)

// Name is an identifier and the environment that lists it.
type Name struct {
	policy.Identifier
	Project, Environment string
}

// Names gives the entries of every project that are spelled like name, in any letter case.
// A port forward is found as "host:port", and a wildcard as it is written.
func (s *Snapshot) Names(name string) []Name { return s.names(keyName + strings.ToLower(name)) }

// Ranges gives every project's address ranges.
func (s *Snapshot) Ranges() []Name { return s.names(keyName + anyRange) }

// ProjectNames gives all the names of one project, those that hold only inside it included.
func (s *Snapshot) ProjectNames(slug string) []Name { return s.names(keyOwn + slug) }

func (n Name) appendTo(record []byte) []byte {
	for _, field := range []string{
		string(n.Kind), n.Name, n.Part, strconv.Itoa(n.Port), string(n.Capability), n.Project, n.Environment,
	} {
		record = appendField(record, []byte(field))
	}
	return record
}

func (s *Snapshot) names(key string) []Name {
	var names []Name
	for record := s.get(key); len(record) > 0; {
		var fields [7]string
		for i := range fields {
			field, rest, ok := cutField(record)
			if !ok {
				s.err = ErrDamaged
				return nil
			}
			fields[i], record = string(field), rest
		}
		port, _ := strconv.Atoi(fields[3])
		id := policy.Identifier{
			Kind: policy.NameKind(fields[0]), Name: fields[1], Part: fields[2], Port: port, Capability: policy.Capability(fields[4]),
		}
		names = append(names, Name{id, fields[5], fields[6]})
	}
	return names
}
