package view

import (
	"fmt"
	"strings"
	"time"

	"relaybay/pkg/policy"
	"relaybay/pkg/store"
)

// Chart is a stacked bar for each day. Lengths are percentages, so it fits any width without scaling its text.
type Chart struct {
	Bars []Bar
	// Top is the value of the highest grid line.
	Top    int
	Totals []Segment
	Total  int
	// First and Last are the days that it spans.
	First, Last time.Time
}

// Bar is one day of a chart.
type Bar struct {
	X, Width, Middle float64
	// Label is set on a few bars only, so that labels never collide.
	Label, Summary string
	Segments       []Segment
}

// Segment is one verdict's share of a bar.
type Segment struct {
	Verdict   policy.Verdict
	Count     int
	Y, Height float64
}

const maxLabels = 5

// NewChart lays out days, oldest first.
func NewChart(days []store.Day) Chart {
	chart := Chart{Totals: []Segment{{Verdict: policy.Pass}, {Verdict: policy.Warn}, {Verdict: policy.Ask}, {Verdict: policy.Deny}}}
	busiest := 0
	for _, day := range days {
		sum := 0
		for verdict, count := range day.Counts {
			chart.Totals[verdict].Count += count
			sum += count
		}
		chart.Total += sum
		busiest = max(busiest, sum)
	}
	chart.Top = roundUp(busiest)
	chart.First, chart.Last = days[0].Date, days[len(days)-1].Date
	slot, barsPerLabel := 100/float64(len(days)), len(days)/maxLabels+1
	for i, day := range days {
		bar := Bar{X: slot * (float64(i) + 0.16), Width: slot * 0.68, Middle: slot * (float64(i) + 0.5)}
		if (len(days)-1-i)%barsPerLabel == 0 {
			bar.Label = day.Date.Format("Jan 2")
		}
		y, parts := 100.0, []string{day.Date.Format("Mon Jan 2")}
		for verdict, count := range day.Counts {
			if count > 0 {
				height := 100 * float64(count) / float64(chart.Top)
				y -= height
				bar.Segments = append(bar.Segments, Segment{policy.Verdict(verdict), count, y, height})
				parts = append(parts, fmt.Sprintf("%d %s", count, policy.Verdict(verdict)))
			}
		}
		bar.Summary = strings.Join(parts, ", ")
		chart.Bars = append(chart.Bars, bar)
	}
	return chart
}

// Half is the value of the middle grid line.
func (c Chart) Half() int { return c.Top / 2 }

// roundUp gives a round, even number that is at least n.
func roundUp(n int) int {
	for scale := 1; ; scale *= 10 {
		for _, step := range []int{2, 4, 6, 8, 10} {
			if step*scale >= n {
				return step * scale
			}
		}
	}
}
