//go:build unix

package main

import (
	"fmt"
	"strings"
	"time"

	"relaybay/pkg/spool"
)

const (
	ordinaryCall = "cd src && git status --short | head"
	liveCall     = "kubectl --context acme-prod delete pod web-0"
	asks         = `"permissionDecision":"ask"`
)

func hookCalls(b *bench) {
	w := b.newWorld()
	cmd := w.command("relaybay-hook")
	timed(cmd, w.call(ordinaryCall), "")
	megabytes := peakMegabytes(cmd)
	w.write("shop/api/.env", "DATABASE_URL=postgres://shop@db.prod.acme.example:5432/shop\n")
	b.compare(
		600,
		w.empty,
		work{"hook, ordinary call", 1.6, w.hook(ordinaryCall, "")},
		work{"hook, ordinary call through a package script", 2.2, w.hook("npm run lint 2>&1 | tail -20", "")},
		work{"hook, a source file is printed", 1.6, w.hook("cat src/main.go | head -40", "")},
		work{"hook, a .env is printed and searched for live's secrets", 2.2, w.hook("cat api/.env", "")},
		work{"hook, call that reaches live and is journalled", 2.2, w.hook(liveCall, asks)},
		work{"hook, SQL on live, journalled", 2.2, w.hook("psql -h db.prod.acme.example shop -c 'SELECT count(*) FROM orders'", "")},
		work{
			"hook, target found in the kubeconfig",
			2.2,
			w.hook("kubectl delete pod web-0", asks, "KUBECONFIG="+w.home+"/.kube/main.yaml"),
		},
		work{"hook, target found in a .env", 2.2, w.hook("cd api && npx prisma migrate reset", asks)},
		work{"hook, target found in a package script", 2.2, w.hook("npm run db:migrate:live", asks)},
	)
	b.row("hook, peak memory on an ordinary call", fmt.Sprintf("%.1f MB", megabytes), "", "", "12 MB", megabytes <= 12)
}

func hookAtScale(b *bench) {
	small, large := b.newWorld(), b.newWorld()
	large.addProjects(200)
	large.addEvents(10_000, func(i int) spool.Event {
		return spool.Event{
			Type:    spool.Started,
			At:      time.Now(),
			Session: fmt.Sprintf("%08d-session", i),
			Project: fmt.Sprint("service-", i%200),
		}
	})
	const scale = "1,000 environments, 10,000 agents, against one project"
	b.compare(400, small.hook(ordinaryCall, ""), work{"ordinary: " + scale, 1.25, large.hook(ordinaryCall, "")})
	b.compare(400, small.hook(liveCall, asks), work{"live: " + scale, 1.25, large.hook(liveCall, asks)})
}

// linear is what ten times the input may cost, with room for caches that no longer hold it.
const linear = 12.5

func hookOnLargeInputs(b *bench) {
	w := b.newWorld()
	shapes := []struct{ name, head, line, tail string }{
		{"a heredoc", "cat > notes.md <<'EOF'\n", "Line %d mentions db.prod.acme.example and $(nothing).\n", "EOF\n" + liveCall},
		{"statements", "", "cd src && grep -n \"name-%d\" main.go | sort > /dev/null; cd ..\n", liveCall},
		{"SQL", "psql -h db.prod.acme.example shop <<'EOF'\n", "INSERT INTO notes VALUES (%d, 'a; DROP');\n", "DROP TABLE a;\nEOF"},
	}
	for _, shape := range shapes {
		sized := func(bytes int) func() time.Duration {
			var text strings.Builder
			for i := 0; text.Len() < bytes; i++ {
				fmt.Fprintf(&text, shape.line, i)
			}
			return w.hook(shape.head+text.String()+shape.tail, "would run on")
		}
		b.compare(5, sized(100_000), work{"hook, 1 MB of " + shape.name + " against 100 KB", linear, sized(1_000_000)})
		b.compare(3, sized(1_000_000), work{"hook, 10 MB of " + shape.name + " against 1 MB", linear, sized(10_000_000)})
	}
	kubeconfig := func(contexts int) func() time.Duration {
		clusters, named := "clusters:\n", "contexts:\n- name: acme-prod\n  context: {cluster: c0}\n"
		for i := range contexts {
			clusters += fmt.Sprintf("- name: c%d\n  cluster:\n    server: https://c%d.example\n    certificate-authority-data: %s\n",
				i, i, strings.Repeat("QUJD", 350))
			named += fmt.Sprintf("- name: c%d\n  context:\n    cluster: c%d\n    user: me\n", i, i)
		}
		file := w.write(fmt.Sprint("kubeconfig-", contexts), "current-context: acme-prod\n"+clusters+named)
		return w.hook("kubectl delete pod web-0", asks, "KUBECONFIG="+file)
	}
	b.compare(50, kubeconfig(50), work{"hook, a kubeconfig of 500 contexts against 50", linear, kubeconfig(500)})
}
