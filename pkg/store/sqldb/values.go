package sqldb

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"time"
)

// Time scans milliseconds since 1970, where zero is the zero time.
func Time(into *time.Time) sql.Scanner { return timeColumn{into} }

type timeColumn struct{ into *time.Time }

func (c timeColumn) Scan(value any) error {
	if millis, _ := value.(int64); millis != 0 {
		*c.into = time.UnixMilli(millis)
	}
	return nil
}

// JSON scans JSON text.
func JSON(into any) sql.Scanner { return jsonColumn{into} }

type jsonColumn struct{ into any }

func (c jsonColumn) Scan(value any) error {
	switch text := value.(type) {
	case string:
		return json.Unmarshal([]byte(text), c.into)
	case []byte:
		return json.Unmarshal(text, c.into)
	case nil: // PostgreSQL's aggregate of no rows
		return json.Unmarshal([]byte("[]"), c.into)
	}
	return fmt.Errorf("expected JSON text, found %T", value)
}

// ToJSON gives the text for a column that JSON scans.
func ToJSON(value any) string {
	data, _ := json.Marshal(value) // the store's own types always encode
	return string(data)
}

// OrNull stores a zero value as NULL, for a column that references another table.
func OrNull[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// OrAll turns "no limit" into one that SQL takes.
func OrAll(limit int) int {
	if limit <= 0 {
		return math.MaxInt32
	}
	return limit
}
