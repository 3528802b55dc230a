package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// parseSpan reads a length of time such as 30m, 1h30m, 7d, 2w or "2 hours".
func parseSpan(text string) (time.Duration, error) {
	const day = 24 * time.Hour
	text = strings.NewReplacer(" ", "", "minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h", "hrs", "h",
		"hr", "h", "days", "d", "day", "d", "weeks", "w", "week", "w").Replace(strings.ToLower(text))
	for unit, length := range map[string]time.Duration{"d": day, "w": 7 * day} {
		if number, found := strings.CutSuffix(text, unit); found {
			n, err := strconv.ParseUint(number, 10, 13) // as many weeks as a Duration holds
			return time.Duration(n) * length, err
		}
	}
	return time.ParseDuration(text)
}

// parseTime reads a flag that holds an age or a local date and time. Empty text is the zero time.
func parseTime(flag, text string) (time.Time, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return time.Time{}, nil
	}
	if daysAgo := slices.Index([]string{"today", "yesterday"}, strings.ToLower(text)); daysAgo >= 0 {
		text = time.Now().AddDate(0, 0, -daysAgo).Format(time.DateOnly)
	}
	if age, err := parseSpan(strings.TrimSuffix(text, " ago")); err == nil && age >= 0 {
		return time.Now().Add(-age), nil
	}
	for _, layout := range []string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02 15:04", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf(
		`--%s is not a time; give an age such as 2h or 7d, or a date such as 2026-03-01 or "2026-03-01 14:00"`,
		flag,
	)
}

// moment gives a time as people read it, in the local zone.
func moment(at time.Time) string { return at.Local().Format("2006-01-02 15:04") }
