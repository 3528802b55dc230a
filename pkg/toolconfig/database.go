package toolconfig

import (
	"cmp"
	"slices"
	"strings"

	"relaybay/pkg/hostpath"
)

// PGServiceFile gives the user's own file of PostgreSQL services.
func PGServiceFile(getenv Getenv) string {
	if roaming := getenv.roaming(); roaming != "" && getenv("PGSERVICEFILE") == "" {
		return hostpath.Join(roaming, "postgresql", ".pg_service.conf")
	}
	return getenv.pathOr("PGSERVICEFILE", ".pg_service.conf")
}

func pgServiceFiles(getenv Getenv) []string {
	return []string{
		PGServiceFile(getenv),
		hostpath.Join(cmp.Or(getenv("PGSYSCONFDIR"), "/etc/postgresql-common"), "pg_service.conf"),
	}
}

// PGService gives the parameters of a PostgreSQL service, from the user's file or else the system's, or nil.
func PGService(fs FS, getenv Getenv, name string) map[string]string {
	for _, path := range pgServiceFiles(getenv) {
		if service := readINI(fs, path).Section(name); len(service) > 0 {
			return service
		}
	}
	return nil
}

// PGServices lists the PostgreSQL services.
func PGServices(fs FS, getenv Getenv) []string {
	var names []string
	for _, path := range pgServiceFiles(getenv) {
		names = append(names, readINI(fs, path).Sections()...)
	}
	return unique(names)
}

// MySQLOptionFiles gives the option files that MySQL's clients read by default, in their order.
func MySQLOptionFiles(getenv Getenv) []string {
	files := []string{"/etc/my.cnf", "/etc/mysql/my.cnf"}
	if dir := cmp.Or(getenv("MARIADB_HOME"), getenv("MYSQL_HOME")); dir != "" {
		files = append(files, hostpath.Join(dir, "my.cnf"))
	}
	return append(files, getenv.home(".my.cnf"))
}

// MySQLOptions gives the options of groups by their names with dashes. A later line wins, whatever its group.
func MySQLOptions(fs FS, files []string, groups ...string) map[string]string {
	reader := mysqlReader{fs: fs, groups: groups, options: map[string]string{}}
	for _, path := range files {
		reader.read(path)
	}
	return reader.options
}

type mysqlReader struct {
	fs      FS
	groups  []string
	options map[string]string
	guard   includeGuard
}

func (r *mysqlReader) read(path string) {
	r.guard.visit(r.fs, path, func(text string) {
		wanted := false
		for line := range strings.Lines(text) {
			if group, ok := iniHeader(line); ok {
				wanted = slices.ContainsFunc(r.groups, func(name string) bool { return strings.EqualFold(name, group) })
			} else if target, ok := strings.CutPrefix(strings.TrimSpace(line), "!include"); ok {
				r.include(hostpath.Dir(path), target)
			} else if key, value := iniPair(line); wanted && key != "" {
				r.options[strings.TrimPrefix(strings.ReplaceAll(key, "_", "-"), "loose-")] = value
			}
		}
	})
}

// include follows what comes after "!include": a file, or "dir" and a folder.
func (r *mysqlReader) include(dir, target string) {
	target, isFolder := strings.CutPrefix(target, "dir")
	path := Absolute(dir, strings.TrimSpace(target))
	if !isFolder {
		r.read(path)
		return
	}
	for _, file := range r.fs.Glob(hostpath.Join(QuoteGlob(path), "*.cnf")) {
		r.read(file)
	}
}
