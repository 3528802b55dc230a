//go:build client

package client

import (
	"strings"
	"testing"

	"relaybay/internal/testkit"
)

func TestTheClientDoesNotGetALiveDotenv(t *testing.T) {
	r := NewRig(t, testkit.World(t))
	r.CLI("install", "--yes", "--client", "claude")
	r.Write(".env.production", "DATABASE_URL=postgres://shop:"+testkit.MadeUpSecret+"@db.prod.acme.example/shop\n")
	live, local := Use("Read", map[string]any{"file_path": r.Path(".env.production")}), Use("Read", map[string]any{"file_path": r.Path(".env")})
	cat, names := Bash("cat .env.production"), Bash("cut -d= -f1 .env.production")
	r.Claude(r.Project, r.Script("main", live, local, cat, names))
	wantIn(t, "the refusal", live.Result().Text, "a secret of acme-shop production")
	wantIn(t, "the local file", local.Result().Text, "shop_dev")
	wantIn(t, "the names", names.Result().Text, "DATABASE_URL")
	if strings.Contains(r.Heard("main"), testkit.MadeUpSecret) {
		t.Error("the model got the secret")
	}
}
