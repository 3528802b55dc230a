package doctor

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"relaybay/pkg/home"
	"relaybay/pkg/textfile"
)

// dismissedFile holds one name a line. It lies in relaybay's home, where the guard keeps agents from writing.
const (
	dismissedFile     = "dismissed"
	maxDismissedBytes = 1 << 20
)

// Dismissed gives the targets that a person has said need no guard, sorted.
func Dismissed(dir home.Dir) ([]string, error) {
	text, err := textfile.Read(dir.Path(dismissedFile), maxDismissedBytes)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return tidy(strings.Split(text, "\n")), err
}

// SaveDismissed replaces that list.
func SaveDismissed(dir home.Dir, names []string) error {
	return textfile.Replace(dir.Path(dismissedFile), []byte(strings.Join(tidy(names), "\n")+"\n"))
}

func tidy(names []string) []string {
	kept := []string{}
	for _, name := range names {
		if name = strings.TrimSpace(name); name != "" {
			kept = append(kept, name)
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}
