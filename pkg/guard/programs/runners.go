package programs

const pnpmFlags = "-C --dir --cwd -F --filter --env-file --reporter --loglevel --workspace-concurrency"

var runnerPrograms = []program{
	{
		Names:   "npm",
		Model:   packageManager,
		Grammar: grammar{Letters: "DEgOPSdfs", Switches: "--workspaces --if-present --ignore-scripts --save-dev", Valued: "--prefix -C -w --workspace -c --call -p --package --loglevel"},
		Examples: `
		write npm --silent run-script release
		destroy npm exec -- prisma db push --accept-data-loss --url postgres://db.prod.acme.example/shop
		elsewhere DATABASE_URL=postgres://db.prod.acme.example/shop npm ci`,
	},
	{
		Names:   "pnpm yarn bun",
		Model:   packageManager,
		Grammar: grammar{Letters: "rsw", Switches: "--parallel --stream --if-present --bun --hot", Valued: pnpmFlags, StopAt: 1},
		Examples: `
		write cd /tmp && yarn --cwd ~/shop release
		write bun run db:migrate:live`,
	},
	{
		Names:    "npx pnpx bunx nlx uvx",
		Grammar:  grammar{Letters: "qs", Switches: "--bun", Valued: "-p --package -c --call --from --with --python -w --workspace --prefix --registry", StopAt: 1},
		Model:    runPackage,
		Examples: `write npx -y vercel@latest --prod`,
	},
	{Names: "nr", Model: runPackageScript, Examples: `write nr release`},
	{
		Names:    "turbo lerna run-s run-p npm-run-all",
		Grammar:  grammar{Letters: "clnps", Switches: "--parallel --continue", Valued: "-F --filter --scope"},
		Model:    everyWorkspace,
		Examples: `write run-s lint release`,
	},
	{
		Names:    "make gmake",
		Model:    runMake,
		Grammar:  grammar{Letters: "BbdeikLmnpqRrSstw", Switches: "--always-make --keep-going", Valued: "-C -f -I -o -W --directory --file --makefile", Attached: "-j -l"},
		Examples: `write make -j 4 lint ship`,
	},
	{
		Names:   "just",
		Grammar: grammar{Letters: "nqv", Valued: "-f --justfile -d --working-directory -E --dotenv-path", StopAt: 1},
		Model:   runJust,
	},
	{Names: "task go-task", Grammar: grammar{Letters: "fnpsvw", Valued: "-t --taskfile -d --dir"}, Model: runTask},
	{Names: "poe", Grammar: grammar{StopAt: 1}, Model: poe},
	{Names: "composer", Grammar: grammar{Valued: "-d --working-dir", StopAt: 1}, Model: composer},
	{
		Names: "uv poetry pipenv pdm hatch rye pixi conda mamba micromamba pipx bundle bundler mise asdf devbox direnv " +
			"rbenv pyenv nodenv nvm fnm volta",
		Grammar: grammar{Valued: "-C --directory --project", StopAt: 1},
		Model:   environmentManager,
		Examples: `
		write uv run --env-file .env.production --with psycopg alembic upgrade head
		elsewhere poetry add acme-prod`,
	},
}
