package server

import (
	"fmt"
	"time"

	"relaybay/internal/api"
	"relaybay/pkg/store"
)

// apiRoutes gives every route of the API.
func (s *Server) apiRoutes() map[string]endpoint {
	routes := map[string]endpoint{
		api.JoinRoute: s.join, api.LeaveRoute: s.leave, api.FeedRoute: s.feed, api.EventsRoute: s.events, api.ReportRoute: s.report,
	}
	addMethods(s, routes, api.CallRoute, s.operationsOf)
	addMethods(s, routes, api.RunRoute, func(r *request) store.RunOperations { return s.store.RunsOf(r.bearer) })
	return routes
}

// admitQuickly is admit for the routes that machines call all day. It takes a credential from the last load,
// and the store looks again in the request's own transaction.
func (s *Server) admitQuickly(r *request) error {
	if s.fleets.knows(r.bearer) {
		return nil
	}
	return s.admit(r)
}

// admit refuses a request that is not from a machine, before its body is read.
func (s *Server) admit(r *request) error {
	fleet, err := s.fleets.latest(r.Context())
	if err == nil {
		_, err = fleet.Member(r.bearer)
	}
	return orUnavailable(err)
}

func (s *Server) join(r *request) (any, error) {
	var joining api.Joining
	if err := r.decode(api.MaxReportBytes, &joining); err != nil {
		return nil, err
	}
	joined, err := s.store.Join(r.Context(), r.bearer, joining.Name, joining.Report)
	return joined, orUnavailable(err)
}

func (s *Server) leave(r *request) (any, error) {
	return nil, orUnavailable(s.store.Leave(r.Context(), r.bearer))
}

func (s *Server) report(r *request) (any, error) {
	var report store.MachineReport
	if err := s.admitQuickly(r); err != nil {
		return nil, err
	}
	if err := r.decode(api.MaxReportBytes, &report); err != nil {
		return nil, err
	}
	return nil, orUnavailable(s.store.NoteReport(r.Context(), r.bearer, report))
}

// events answers only once the batch is committed, since the machine then deletes it.
func (s *Server) events(r *request) (any, error) {
	var batch api.Batch
	if err := s.admitQuickly(r); err != nil {
		return nil, err
	}
	if err := r.decode(api.MaxBatchBytes, &batch); err != nil {
		return nil, err
	}
	if len(batch.Events) > api.MaxBatchEvents {
		return nil, api.Refuse(api.ErrTooLarge, fmt.Sprintf("a batch holds at most %d events, and nothing of this one was kept", api.MaxBatchEvents))
	}
	select {
	case s.intakes <- struct{}{}:
		defer func() { <-s.intakes }()
	case <-r.Context().Done():
		return nil, api.ErrUnreachable
	}
	if err := s.store.TakeInFrom(r.Context(), r.bearer, batch.ID, batch.Events); err != nil {
		return nil, orUnavailable(err)
	}
	s.metrics.events.Add(len(batch.Events))
	return nil, nil
}

// feed gives a machine its feed, unless it has that one. One that asks to wait is answered as soon as its feed changes.
func (s *Server) feed(r *request) (any, error) {
	query := r.URL.Query()
	fleet, err := s.fleets.latest(r.Context())
	if err != nil {
		return nil, orUnavailable(err)
	}
	s.metrics.waiting.Add(1)
	defer s.metrics.waiting.Add(-1)
	for timeout := time.After(api.LongestWait); ; {
		feed, err := fleet.feedOf(r.bearer)
		switch {
		case err != nil:
			return nil, orUnavailable(err)
		case feed.tag != query.Get("tag"):
			return feed, nil
		case query.Get("wait") != "true":
			return nil, nil
		}
		select {
		case <-fleet.superseded:
			fleet = s.fleets.current.Load()
		case <-timeout:
			return nil, nil
		case <-s.closing.Done():
			return nil, nil
		case <-r.Context().Done():
			return nil, nil
		}
	}
}
