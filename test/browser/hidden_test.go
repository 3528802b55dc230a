package browser

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
)

// live asks for a page as the open page's script does, to follow the store.
func (v *visitor) live(path string) page {
	v.T.Helper()
	request := v.request(http.MethodGet, path)
	request.Header.Set("Relaybay-Refresh", "1")
	return v.do(request).is(http.StatusOK)
}

// Rule 6 through the dashboard. The store's own property test varies roles and grants; this one varies Access.
func TestNoHiddenAgentShowsInAnyPageExportOrRefresh(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			admin, author, reviewer, _ := team(t)
			random, logins := rand.New(rand.NewPCG(seed, seed)), []string{"author", "reviewer", "viewer"}
			people := []*visitor{author, reviewer, admin.holder(admin.account("viewer", "relaybay-viewer"))}
			admin.scriptAgent("kubectl --context acme-prod delete ns shop", "Done.")
			seen := map[string][]bool{}
			for i := range 4 {
				slug, owner, named := fmt.Sprintf("job%dx", i), random.IntN(2), random.IntN(3)
				mode := []string{"shared", "private", "selected"}[random.IntN(3)]
				people[owner].spawn(slug, "access", mode, "more", logins[named]).shows("Started")
				admin.settle()
				for who := range people {
					seen[slug] = append(seen[slug], mode == "shared" || who == owner || mode == "selected" && who == named)
				}
			}
			for who, v := range people {
				naming := []page{v.get("/activity/export.json"), v.get("/activity/export.csv?q=delete"), v.live("/"),
					v.live("/activity"), v.live(shop + "/activity?q=ns"), v.live("/inbox"), v.live("/agents?all=1")}
				every, count := append(v.crawl(), naming...), 0
				for slug, sees := range seen {
					if sees[who] {
						count++
					}
					for _, p := range every {
						if !sees[who] {
							p.lacks(slug)
						}
					}
					for _, p := range naming {
						if sees[who] && !strings.Contains(p.body, slug) {
							t.Errorf("%s does not show %s to %s", p.path, slug, logins[who])
						}
					}
				}
				v.live("/activity").shows(fmt.Sprint("ask ", count))
				v.live("/agents").shows(fmt.Sprint(count, " agent"))
			}
		})
	}
}
