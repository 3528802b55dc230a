package audit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"relaybay/internal/client"
	"relaybay/pkg/policy"
)

// Finding is a past call that is worth reporting. It holds no secret.
type Finding struct {
	At       time.Time `json:"at"`
	Client   string    `json:"client"`
	Session  string    `json:"session"`
	Subagent string    `json:"subagent,omitempty"`
	Folder   string    `json:"folder"`
	Tool     string    `json:"tool"`
	Command  string    `json:"command"`
	// Outcome is empty where the transcript does not say, and the call is then taken to have run.
	Outcome client.Outcome `json:"outcome,omitempty"`

	Assessment
	Route string `json:"route"`
	// RestsOnTodaysFiles says that the call is judged otherwise without the files and variables as they are today.
	RestsOnTodaysFiles bool `json:"rests_on_todays_files"`

	// identity is the same for the copies of a call that a resumed session holds.
	identity uint64
}

// ChangedLive reports whether the call did, or may have done, more to live than read it.
func (f *Finding) ChangedLive() bool { return f.ReachedLive && f.Effect > policy.Read }

// Agent names who made the call, as briefly as tells it from others.
func (f *Finding) Agent() string {
	const shown = 8
	name := f.Client + " " + f.Session[:min(len(f.Session), shown)]
	if f.Subagent != "" {
		name += "/" + f.Subagent[:min(len(f.Subagent), shown)]
	}
	return name
}

// Summary counts what an audit found.
type Summary struct {
	Since       time.Time `json:"since"`
	Transcripts int       `json:"transcripts"`
	// Calls counts those of a kind that the guard judges.
	Calls           int `json:"calls"`
	UnreadableLines int `json:"unreadable_lines"`

	ReachedLive    int `json:"reached_live"`
	ChangedLive    int `json:"changed_live"`
	WouldStop      int `json:"would_stop"`
	SecretsPrinted int `json:"secrets_printed"`
	// InterruptionsPer1000 is how many of 1,000 calls would have been asked about or refused.
	InterruptionsPer1000 float64 `json:"interruptions_per_1000"`
	// Unmapped holds the targets that look live and are on no map, the most used first.
	Unmapped []Target `json:"unmapped"`
	// NoMap says that no project is registered.
	NoMap bool `json:"no_map"`
	// Problems says which transcripts could not be read.
	Problems []string `json:"problems"`

	targets map[string]int
	counted map[uint64]struct{}
}

// Target is a name that looks live, and how many calls used it.
type Target struct {
	Name  string `json:"name"`
	Calls int    `json:"calls"`
}

// The bounds on what a summary keeps. Past them, targets are no longer told apart, nor older copies of a call from new calls.
const (
	maxTargets  = 1000
	maxProblems = 100
	maxCounted  = 1 << 15
)

func newSummary(a *Audit) *Summary {
	return &Summary{
		Since: a.Since, NoMap: a.noMap, Unmapped: []Target{}, Problems: append([]string{}, a.problems...),
		targets: map[string]int{}, counted: map[uint64]struct{}{},
	}
}

// count reports whether the finding is a new one.
func (s *Summary) count(f *Finding) bool {
	if _, again := s.counted[f.identity]; again {
		s.Calls--
		return false
	}
	if len(s.counted) == maxCounted {
		clear(s.counted)
	}
	s.counted[f.identity] = struct{}{}
	tally := func(total *int, counts bool) {
		if counts {
			*total++
		}
	}
	tally(&s.ReachedLive, f.ReachedLive)
	tally(&s.ChangedLive, f.ChangedLive())
	tally(&s.WouldStop, f.WouldStop)
	tally(&s.SecretsPrinted, f.PrintedSecret)
	if f.Unmapped != "" && (len(s.targets) < maxTargets || s.targets[f.Unmapped] > 0) {
		s.targets[f.Unmapped]++
	}
	return true
}

func (s *Summary) addTranscript(r *replay) {
	s.Transcripts++
	s.Calls += r.calls
	s.UnreadableLines += r.unreadable
	if r.unread != nil && len(s.Problems) < maxProblems {
		s.Problems = append(s.Problems, fmt.Sprintf("%s cannot be read to its end: %v", r.source.Path, r.unread))
	}
}

func (s *Summary) finish() {
	if s.Calls > 0 {
		s.InterruptionsPer1000 = math.Round(float64(s.WouldStop)*10_000/float64(s.Calls)) / 10
	}
	for name, calls := range s.targets {
		s.Unmapped = append(s.Unmapped, Target{name, calls})
	}
	slices.SortFunc(s.Unmapped, func(a, b Target) int { return cmp.Or(b.Calls-a.Calls, cmp.Compare(a.Name, b.Name)) })
}

// Report is an audit as a person reads it: each finding stands once, under the gravest thing that is true of it.
type Report struct {
	*Summary
	Sections []*Section
}

// Section holds the newest findings of one kind, newest first, and says how many there are in all.
type Section struct {
	Title    string
	Total    int
	Findings []*Finding

	holds func(*Finding) bool
}

// Omitted counts the findings that are too old to be shown.
func (s *Section) Omitted() int { return s.Total - len(s.Findings) }

// Report runs the audit, and keeps up to limit findings of each kind. Kinds with none are left out.
func (a *Audit) Report(ctx context.Context, limit int) (*Report, error) {
	sections := []*Section{
		{Title: "Changed live", holds: (*Finding).ChangedLive},
		{Title: "Printed a live secret", holds: func(f *Finding) bool { return f.PrintedSecret }},
		{Title: "Used a target that looks live and is on no map", holds: func(f *Finding) bool { return f.Unmapped != "" }},
		{Title: "Other calls that would have been stopped", holds: func(f *Finding) bool { return f.WouldStop }},
		{Title: "Read live", holds: func(*Finding) bool { return true }},
	}
	trim := func(s *Section) {
		slices.SortStableFunc(s.Findings, func(a, b *Finding) int { return b.At.Compare(a.At) })
		s.Findings = slices.Delete(s.Findings, min(len(s.Findings), limit), len(s.Findings))
	}
	summary, err := a.Run(ctx, func(f *Finding) error {
		section := sections[slices.IndexFunc(sections, func(s *Section) bool { return s.holds(f) })]
		section.Total, section.Findings = section.Total+1, append(section.Findings, f)
		if len(section.Findings)/2 > limit {
			trim(section)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, section := range sections {
		trim(section)
	}
	return &Report{summary, slices.DeleteFunc(sections, func(s *Section) bool { return s.Total == 0 })}, nil
}
