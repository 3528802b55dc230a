package server

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"relaybay/internal/api"
	"relaybay/pkg/config"
)

// measures are the server's Prometheus metrics. They hold counts and routes, and no name of a project, person or machine.
type measures struct {
	set     *metrics.Set
	events  *metrics.Counter
	waiting atomic.Int64
}

func newMeasures(fleets *fleets) *measures {
	m := &measures{set: metrics.NewSet()}
	ofFleet := func(value func(*fleet) float64) func() float64 {
		return func() float64 {
			if known := fleets.current.Load(); known != nil {
				return value(known)
			}
			return 0
		}
	}
	metrics.ExposeMetadata(true)
	m.events = m.set.NewCounter("relaybay_events_received_total")
	m.set.NewGauge("relaybay_machines", ofFleet(func(f *fleet) float64 { return float64(f.Size()) }))
	m.set.NewGauge("relaybay_revision", ofFleet(func(f *fleet) float64 { return float64(f.Revision) }))
	m.set.NewGauge("relaybay_machines_waiting", func() float64 { return float64(m.waiting.Load()) })
	return m
}

func (m *measures) write(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	m.set.WritePrometheus(w)
	metrics.WriteProcessMetrics(w)
}

func (m *measures) posted(err error) {
	result := "posted"
	if err != nil {
		result = "failed"
	}
	m.set.GetOrCreateCounter(fmt.Sprintf(`relaybay_webhook_posts_total{result=%q}`, result)).Inc()
}

// outcome is a response, and what the log should say of it.
type outcome struct {
	http.ResponseWriter
	status  int
	failure error
}

func (o *outcome) WriteHeader(status int) {
	o.status = status
	o.ResponseWriter.WriteHeader(status)
}

// Unwrap lets http.ResponseController reach the connection.
func (o *outcome) Unwrap() http.ResponseWriter { return o.ResponseWriter }

// noteFailure keeps the cause of a failure for the log.
func noteFailure(w http.ResponseWriter, err error) {
	hidden, failed := errors.AsType[unavailable](err)
	if answer, observed := w.(*outcome); observed && failed {
		answer.failure = hidden.cause
	}
}

// routine holds the routes that are called all day by programs, and are logged only when they fail.
var routine = []string{api.FeedRoute, api.EventsRoute, api.ReportRoute, "GET /healthz", "GET /metrics"}

// observed counts and logs each request by its route. Its address and headers are left out, since they can hold credentials.
func (s *Server) observed(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer, began := &outcome{ResponseWriter: w, status: http.StatusOK}, time.Now()
		next.ServeHTTP(answer, r)
		route := cmp.Or(r.Pattern, "/")
		s.metrics.set.GetOrCreateCounter(fmt.Sprintf(`relaybay_http_requests_total{route=%q,status="%d"}`, route, answer.status)).Inc()
		if route != api.FeedRoute { // its time is that of waiting for a change
			s.metrics.set.GetOrCreatePrometheusHistogram("relaybay_http_request_duration_seconds").UpdateDuration(began)
		}
		if answer.status < http.StatusBadRequest && slices.Contains(routine, route) {
			return
		}
		level, details := slog.LevelInfo, []any{
			"route", route, "status", answer.status, "ms", time.Since(began).Milliseconds(), "from", s.attempts.source(r).Addr().String(),
		}
		if answer.status >= http.StatusInternalServerError {
			level = slog.LevelError
		}
		if answer.failure != nil {
			details = append(details, "error", config.ErrorText(answer.failure))
		}
		s.log.Log(r.Context(), level, "request", details...)
	})
}
