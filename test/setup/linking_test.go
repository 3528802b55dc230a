package setup

import (
	"slices"
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestOnlyTheCommandLinksPostgreSQL(t *testing.T) {
	t.Parallel()
	for program, want := range map[string]bool{"relaybay": true, "relaybay-hook": false, "relaybay-mcp": false} {
		linked := build(t, testkit.Root(t), "go", "list", "-deps", "./cmd/"+program)
		if got := strings.Contains(linked, "jackc") || strings.Contains(linked, "postgres"); got != want {
			t.Errorf("%s links PostgreSQL code: %v, want %v", program, got, want)
		}
	}
}

func TestTheStoreTouchesNoFile(t *testing.T) {
	t.Parallel()
	imports := build(t, testkit.Root(t), "go", "list", "-f", `{{join .Imports " "}}`, "./pkg/store/...")
	for imported := range strings.FieldsSeq(imports) {
		if slices.Contains([]string{"os", "relaybay/pkg/home", "relaybay/pkg/textfile", "relaybay/pkg/guard"}, imported) {
			t.Errorf("the store imports %s; what touches this machine belongs in internal/node", imported)
		}
	}
}
