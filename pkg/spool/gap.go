package spool

import (
	"encoding/json"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"relaybay/pkg/home"
)

// Gap says that events were lost, from its time until that in its Detail.
const Gap Type = "journal.gap"

// gapPrefix starts the name of an empty file that marks a minute in which events could not be written.
// A full disk has no room for text, but nearly always for a name.
const gapPrefix = "spool.gap-"

// MarkGap notes that events could not be appended.
func MarkGap(dir home.Dir, at time.Time) error {
	return os.WriteFile(dir.Path(gapPrefix+strconv.FormatInt(at.Truncate(time.Minute).Unix(), 10)), nil, 0o600)
}

// HasGap reports whether events have been lost since the spool was last taken in.
func HasGap(dir home.Dir) bool {
	files, _ := os.ReadDir(string(dir)) // with no home there is no gap
	return len(gapMarks(files)) > 0
}

// gapMarks gives the marked minutes, oldest first.
func gapMarks(files []fs.DirEntry) (marks []string) {
	for _, file := range files {
		if strings.HasPrefix(file.Name(), gapPrefix) {
			marks = append(marks, file.Name())
		}
	}
	return marks
}

// drainGaps hands take one event for all the marks.
func drainGaps(dir home.Dir, files []fs.DirEntry, take func(batchID string, events []Event) error) error {
	marks := gapMarks(files)
	if len(marks) == 0 {
		return nil
	}
	minute := func(mark string) time.Time {
		seconds, _ := strconv.ParseInt(strings.TrimPrefix(mark, gapPrefix), 10, 64) // MarkGap wrote it
		return time.Unix(seconds, 0).UTC()
	}
	first, last := marks[0], marks[len(marks)-1]
	gap := Event{Type: Gap, At: minute(first)}
	gap.Detail, _ = json.Marshal(minute(last).Add(time.Minute)) // a time of this era always encodes
	if err := take(first+"-"+last, []Event{gap}); err != nil {
		return err
	}
	for _, mark := range marks {
		_ = os.Remove(dir.Path(mark)) // marks left behind are skipped by their id
	}
	return nil
}

// GapEnd gives the time at which a Gap ended.
func (e Event) GapEnd() (end time.Time) {
	_ = json.Unmarshal(e.Detail, &end) // without one, the end is unknown
	return end
}
