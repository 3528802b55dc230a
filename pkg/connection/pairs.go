package connection

import "strings"

// IsPairs reports whether text starts as the key=value strings of libpq, ADO.NET, ODBC and PDO do.
func IsPairs(text string) bool {
	key, _, found := strings.Cut(text, "=")
	if !found {
		return false
	}
	_, key = cutDriver(key)
	switch strings.ToLower(strings.TrimSpace(key)) {
	case "host", "hostaddr", "port", "dbname", "user", "password", "service", "sslmode", "application_name", "connect_timeout",
		"server", "data source", "address", "database", "initial catalog", "user id", "username", "uid", "driver", "provider":
		return !strings.Contains(text, "\n")
	}
	return false
}

// cutDriver takes off the "mysql:" with which PDO starts.
func cutDriver(text string) (driver, rest string) {
	if driver, rest, found := strings.Cut(text, ":"); found && DatabaseType(driver) != "" {
		return driver, rest
	}
	return "", text
}

// ParsePairs reads text that is known to be key=value pairs, whichever key comes first.
func ParsePairs(text string) Address {
	var a Address
	a.Scheme, text = cutDriver(text)
	a.override(Pairs(text))
	return a
}

// Pairs reads key=value pairs that semicolons or spaces part. Keys come back in lower case, and values without their quotes.
func Pairs(text string) map[string]string {
	pairs := map[string]string{}
	for {
		key, rest, found := strings.Cut(text, "=")
		if !found {
			return pairs
		}
		key = strings.ToLower(strings.TrimSpace(key[strings.LastIndexByte(key, ';')+1:]))
		pairs[key], text = cutValue(strings.TrimLeft(rest, " "))
	}
}

func cutValue(text string) (value, rest string) {
	if text != "" && (text[0] == '\'' || text[0] == '"') {
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case text[0]:
				return text[1:i], text[i+1:]
			}
		}
		return text[1:], ""
	}
	for i := range len(text) {
		if text[i] == ';' || text[i] <= ' ' && (i == 0 || text[i-1] != ',') {
			return text[:i], text[i:]
		}
	}
	return text, ""
}
