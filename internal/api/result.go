package api

import (
	"encoding/json"
	"errors"

	"relaybay/pkg/config"
	"relaybay/pkg/store"
)

// result is the answer to a call. The store's types are also what --json prints, and leave out fields that only the
// program needs. Those travel in Unprinted.
type result struct {
	Value     json.RawMessage   `json:"value"`
	Unprinted []json.RawMessage `json:"unprinted,omitempty"`
}

// EncodeResult gives the answer to a call that has returned a value, or nil for one that returns only an error.
func EncodeResult(value any) any {
	return struct {
		Value     any   `json:"value"`
		Unprinted []any `json:"unprinted,omitempty"`
	}{value, unprinted(value)}
}

func decodeResult[T any](answer result, value *T) error {
	if err := json.Unmarshal(answer.Value, value); err != nil {
		return err
	}
	fields := unprinted(value)
	if len(fields) != len(answer.Unprinted) {
		return errors.New("its parts do not match")
	}
	for i, field := range fields {
		if err := json.Unmarshal(answer.Unprinted[i], field); err != nil {
			return err
		}
	}
	for _, project := range projectsIn(value) {
		retypeEntries(project)
	}
	return nil
}

// unprinted points at the fields that JSON leaves out of the result that value points at.
func unprinted(value any) (fields []any) {
	for _, project := range projectsIn(value) {
		fields = append(fields, &project.Layers)
	}
	switch v := value.(type) {
	case *store.Me:
		fields = append(fields, &v.AgentID)
	case **store.Agent:
		fields = append(fields, &(*v).ID)
	case *store.Spawning:
		fields = append(fields, &v.Agent.ID)
	case **store.Approval:
		fields = append(fields, &(*v).AgentID)
	}
	return fields
}

func projectsIn(value any) []*store.Project {
	switch v := value.(type) {
	case **store.Project:
		return []*store.Project{*v}
	case *[]*store.Project:
		return *v
	case *store.Overview:
		return []*store.Project{v.Project}
	}
	return nil
}

// retypeEntries gives each entry's value its type back, from the same entry in the environment's own fields.
func retypeEntries(project *store.Project) {
	for i := range project.Environments {
		env := &project.Environments[i]
		if typed := config.Entries(&env.Environment); len(typed) == len(env.Entries) {
			for j := range typed {
				env.Entries[j].Entry = typed[j]
			}
		}
	}
}
