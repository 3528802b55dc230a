// Package api is the protocol between a team server and its machines: JSON over HTTPS. It holds what both ends
// must agree on, and the machine's end. The server's end is package server.
package api

import (
	"strings"
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/spool"
	"relaybay/pkg/store"
)

// Version is the protocol that this release speaks, and OldestVersion the oldest that its server still answers.
// Version goes up whenever an older machine would misread a feed, or be less strict than the feed asks.
const (
	Version       = 1
	OldestVersion = 1
)

// The routes. JoinRoute takes a token, and every other a machine's credential, as a bearer.
const (
	Prefix      = "/api/"
	JoinRoute   = "POST /api/join"
	LeaveRoute  = "POST /api/leave"
	FeedRoute   = "GET /api/feed"
	EventsRoute = "POST /api/events"
	ReportRoute = "POST /api/report"
	// CallRoute and RunRoute are followed by the name of a method of store.Operations or store.RunOperations.
	// The body is an array of that method's arguments.
	CallRoute = "POST /api/call/"
	RunRoute  = "POST /api/run/"
)

// The headers of a request. All but the first are a store.Identity, for a call.
const (
	VersionHeader = "Relaybay-Protocol"
	TokenHeader   = "Relaybay-Token"
	DoorHeader    = "Relaybay-Door"
	SessionHeader = "Relaybay-Session"
)

// FeedHeader is on the answer to a call. It holds the Tag of the machine's feed with that call made.
const FeedHeader = "Relaybay-Feed"

// Limits on what a machine sends. A project's file is at most 4 MB, and grows as JSON.
const (
	MaxCallBytes   = 16 << 20
	MaxBatchBytes  = 4 << 20
	MaxBatchEvents = 1000
	MaxReportBytes = 64 << 10
)

// LongestWait is how long a server holds a request for a feed that has not changed. Proxies commonly allow 30 s.
const LongestWait = 20 * time.Second

// Joining is the body of JoinRoute.
type Joining struct {
	Name   string              `json:"name"`
	Report store.MachineReport `json:"report"`
}

// Batch is the body of EventsRoute. A server takes in each ID once, however often it is sent.
type Batch struct {
	ID     string        `json:"id"`
	Events []spool.Event `json:"events"`
}

// Feed is all that one machine judges by.
type Feed struct {
	// Tag is a digest of Maps, a dot, and a digest of Own. Revision says which of two feeds is the later.
	Tag      string       `json:"tag"`
	Revision int64        `json:"revision"`
	Maps     Maps         `json:"maps"`
	Own      store.Member `json:"own"`
}

// MapsTag changes whenever the feed's Maps do.
func (f *Feed) MapsTag() string {
	tag, _, _ := strings.Cut(f.Tag, ".")
	return tag
}

// Maps is the part of a feed that is the same for all machines which read the same projects.
type Maps struct {
	Policy policy.Policy `json:"policy"`
	// Projects are listed newest first.
	Projects []policy.Project `json:"projects"`
}

// Project finds one of the team's projects, or gives nil.
func (m *Maps) Project(slug string) *policy.Project {
	for i := range m.Projects {
		if m.Projects[i].Slug == slug {
			return &m.Projects[i]
		}
	}
	return nil
}
