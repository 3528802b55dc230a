package connection

import "strings"

// IsFileScheme reports whether a connection string that starts with a scheme names a file, and no server.
func IsFileScheme(scheme string) bool {
	scheme, _, _ = strings.Cut(strings.ToLower(scheme), "+")
	return scheme == "file" || scheme == "sqlite" || scheme == "sqlite3" || scheme == "duckdb"
}

// Files gives the paths that such a string may mean, or nothing for any other. Libraries differ on whether
// the third slash in sqlite:///app.db starts the path, so both readings count.
func Files(text string) []string {
	scheme, rest, isURL := strings.Cut(strings.TrimPrefix(text, "jdbc:"), ":")
	if !isURL || !IsFileScheme(scheme) {
		return nil
	}
	rest, _, _ = strings.Cut(rest, "?")
	rest, slashes := strings.CutPrefix(rest, "//")
	if relative, rooted := strings.CutPrefix(rest, "/"); slashes && rooted {
		return []string{rest, relative}
	}
	return []string{rest}
}
