package server

import (
	"encoding/json"
	"fmt"
	"reflect"

	"relaybay/internal/api"
	"relaybay/pkg/store"
)

// operationsOf gives the store as a call's caller may use it. A call always has a machine's credential, so it is never the OS user's.
func (s *Server) operationsOf(r *request) store.Operations {
	identity := store.Identity{
		Door: store.DoorCLI, Machine: r.bearer, Token: r.Header.Get(api.TokenHeader), Session: r.Header.Get(api.SessionHeader),
	}
	if store.Door(r.Header.Get(api.DoorHeader)) == store.DoorMCP {
		identity.Door = store.DoorMCP
	}
	return s.store.As(identity).Operations
}

// addMethods adds a route for each method of the interface T. A call goes straight to the store's own method,
// so the API has no rules of its own to get wrong.
func addMethods[T any](s *Server, routes map[string]endpoint, prefix string, target func(*request) T) {
	for method := range reflect.TypeFor[T]().Methods() {
		routes[prefix+method.Name] = func(r *request) (any, error) {
			if err := s.admit(r); err != nil {
				return nil, err
			}
			receiver := target(r)
			result, err := invoke(r, reflect.ValueOf(&receiver).Elem().Method(method.Index))
			if err != nil {
				return nil, err
			}
			s.tellTag(r)
			return api.EncodeResult(result), nil
		}
	}
}

// invoke calls a method that takes a context and plain data, and returns an error after at most one result.
// It gives a pointer to that result.
func invoke(r *request, method reflect.Value) (any, error) {
	args, err := arguments(r, method.Type())
	if err != nil {
		return nil, err
	}
	call := method.Call
	if method.Type().IsVariadic() {
		call = method.CallSlice
	}
	results := call(args)
	if err, _ := results[len(results)-1].Interface().(error); err != nil || len(results) == 1 {
		return nil, err
	}
	result := reflect.New(results[0].Type())
	result.Elem().Set(results[0])
	return result.Interface(), nil
}

func arguments(r *request, method reflect.Type) ([]reflect.Value, error) {
	var encoded []json.RawMessage
	if err := r.decode(api.MaxCallBytes, &encoded); err != nil {
		return nil, err
	}
	if len(encoded) != method.NumIn()-1 {
		return nil, api.Refuse(api.ErrVersion, "this machine and the team server run releases of relaybay that differ in this command; upgrade the older")
	}
	args := []reflect.Value{reflect.ValueOf(r.Context())}
	for i, text := range encoded {
		arg := reflect.New(method.In(i + 1))
		if json.Unmarshal(text, arg.Interface()) != nil || arg.Elem().Kind() == reflect.Pointer && arg.Elem().IsNil() {
			return nil, malformed(fmt.Sprintf("has the wrong type at argument %d", i+1))
		}
		args = append(args, arg.Elem())
	}
	return args, nil
}

// tellTag lets a machine see that its own call has changed its feed, and put that in force before the command ends.
func (s *Server) tellTag(r *request) {
	fleet, err := s.fleets.latest(r.Context())
	if err != nil {
		return // the machine then asks for its feed
	}
	if feed, err := fleet.feedOf(r.bearer); err == nil {
		r.writer.Header().Set(api.FeedHeader, feed.tag)
	}
}
