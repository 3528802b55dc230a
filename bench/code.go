//go:build unix

package main

import (
	"fmt"
	"strings"
)

// ownCode times the calls for which the hook reads the project's own files: its imports, and its workflows.
func ownCode(b *bench) {
	w := b.newWorld()
	body := strings.Repeat("export function total(items: Item[]) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n", 30)
	for _, folder := range []string{"shop/live/", "shop/local/"} {
		w.write(folder+"package.json", `{"dependencies": {"pg": "^8.11.0"}}`)
		w.write(folder+"tsconfig.json", `{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}`)
		w.write(folder+"src/db.ts", "import 'dotenv/config';\nimport pg from 'pg';\nexport const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL });\n")
		w.write(folder+"wipe.ts", "import { pool } from '@/db';\nawait pool.query('DELETE FROM carts');\n")
		for i := range 500 {
			w.write(fmt.Sprintf("%ssrc/m%d.ts", folder, i), fmt.Sprintf("import { a } from '@/m%d';\nimport { b } from './m%d';\n%s", (2*i+1)%500, (2*i+2)%500, body))
		}
	}
	w.write("shop/live/.env", "DATABASE_URL=postgres://shop@db.prod.acme.example:5432/shop\n")
	w.write("shop/local/.env", "DATABASE_URL=postgres://localhost/shop_dev\n")
	job := "  %s:\n    if: %s\n    steps:\n      - uses: actions/checkout@v4\n      - run: npm ci && npm run lint\n      - run: %s\n"
	for i := range 5 {
		w.write(fmt.Sprintf("shop/.github/workflows/w%d.yml", i), "on: push\njobs:\n"+fmt.Sprintf(job, "test", "true", "npm test")+
			fmt.Sprintf(job, "deploy", "github.ref == 'refs/heads/main'", "fly deploy -a shop-edge"))
	}
	b.compare(
		300,
		w.empty,
		work{"hook, a script with its client two imports away", 5, w.hook("cd live && npx tsx wipe.ts", asks)},
		work{"hook, a program of 500 modules, followed to the bound", 5, w.hook("cd live && npx tsx src/m0.ts", asks)},
		work{"hook, the same program with a local .env", 5, w.hook("cd local && npx tsx src/m0.ts", "")},
		work{"hook, a push that starts five workflows", 5, w.hook("git push origin HEAD:fix", "")},
		work{"hook, a push that starts five deploys", 5, w.hook("git push", asks)},
	)
}
