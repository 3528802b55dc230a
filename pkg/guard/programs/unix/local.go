package unix

import (
	"relaybay/pkg/guard/engine"
	"relaybay/pkg/guard/flags"
	"relaybay/pkg/guard/lexicon"
	"relaybay/pkg/policy"
)

// These take no target, so a live name in their arguments is only text.
var localRows = []engine.Program{
	{
		Names:    "date",
		Verbs:    engine.Verbs{Write: "-s|--set", Otherwise: policy.Read},
		Local:    true,
		Examples: `write ssh shop-prod date -s 12:00`,
	},
	// These only read, but for one form.
	{
		Names:    "xxd",
		Local:    true,
		Grammar:  flags.Grammar{Valued: "-c -g -l -o -s -n"},
		Verbs:    engine.Verbs{Write: "* *", Otherwise: policy.Read},
		Examples: `read ssh shop-prod xxd -l 64 /srv/shop/app.bin`,
	},
	{
		Names:    "tree iconv shuf sar less goaccess pgbadger xmllint",
		Local:    true,
		Verbs:    engine.Verbs{Write: "-o|-O|--output|--outfile|--log-file", Otherwise: policy.Read},
		Examples: `write ssh shop-prod tree -o /srv/files.txt`,
	},
	{
		Names:    "ss",
		Local:    true,
		Verbs:    engine.Verbs{Write: "-K|--kill|-D", Otherwise: policy.Read},
		Examples: `write ssh shop-prod ss -K dport = 5432`,
	},
	{
		Names:    "mlr",
		Local:    true,
		Verbs:    engine.Verbs{Write: "-I, split", Otherwise: policy.Read},
		Examples: `write ssh shop-prod mlr -I --csv sort -f id /srv/a.csv`,
	},
	{
		Names:    "history",
		Local:    true,
		Verbs:    engine.Verbs{Write: "-c|-d|-w", Otherwise: policy.Read},
		Examples: `write ssh shop-prod history -c`,
	},
	{
		Names:    "faillog lastlog",
		Local:    true,
		Verbs:    engine.Verbs{Write: "-r|-C|-S|-l|-m|--set", Otherwise: policy.Read},
		Examples: `write ssh shop-prod faillog -r`,
	},
	{Names: "sensors", Local: true, Verbs: engine.Verbs{Write: "-s|--set", Otherwise: policy.Read}, Examples: `read ssh shop-prod sensors`},
	{
		Names:    "dmidecode",
		Local:    true,
		Verbs:    engine.Verbs{Write: "--dump-bin", Otherwise: policy.Read},
		Examples: `read ssh shop-prod dmidecode -t memory`,
	},
	{
		Names:    "nvidia-smi ntpq",
		Local:    true,
		Grammar:  flags.Grammar{Words: true},
		Verbs:    engine.Verbs{Read: ". , -q|-L|-p|-pn, dmon|pmon|topo", Write: "-r|-gpu-reset", Otherwise: policy.Write},
		Examples: `write ssh shop-prod nvidia-smi -pm 1`,
	},
	{
		Names: `wc diff cmp comm more bat stat file du df sleep true false yes test [ expr bc cal tac nl paste
		join column fold fmt rev expand unexpand strings od hexdump md5sum md5 sha1sum sha256sum sha512sum shasum cksum
		zcat zgrep zless bzcat xzcat zstdcat ag ack locate whereis man tldr whoami id groups uname nproc uptime
		w who last free vmstat iostat mpstat top htop ps pgrep pidof pstree lsof netstat lsblk lscpu lsmod
		lsb_release findmnt getent getconf locale tty clear tput colordiff delta jo dig nslookup host whois
		pbcopy pbpaste xclip wl-copy say notify-send cloc tokei uuidgen numfmt
		pg_controldata pg_lsclusters glow namei getfacl lsattr getcap blkid lvs vgs pvs lvdisplay vgdisplay pvdisplay pidstat
		iotop iftop nethogs nload atop btop glances dstat nstat slabtop smem pmap pwdx lshw lspci lsusb lsns lslocks lslogins lsipc
		lsmem ipcs numastat nfsstat showmount mountpoint ncdu duf dust eza exa lsd dir vdir users finger logname
		lastb atq ausearch aureport getenforce sestatus aa-status runlevel systemd-cgls systemd-cgtop systemd-detect-virt
		ldd readelf objdump nm size modinfo zipinfo zdiff zegrep xzgrep bzgrep zmore lz4cat b2sum sha224sum sha384sum look pr
		tsort factor mdls sw_vers drill delv dog doggo ipcalc sipcalc grepcidr lnav multitail ccze pt-query-digest
		mysqldumpslow xsv qsv csvcut csvgrep csvlook csvstat gron fx jless xq htmlq pup difft diffstat mailq ntpstat
		passenger-status passenger-memory-stats nixos-version varnishstat varnishlog pveversion
		iptables-save apropos whatis whence cheat howdoi info cowsay figlet banner`,
		Verbs: engine.Verbs{Otherwise: policy.Read},
		Local: true,
		Examples: `
		elsewhere dig +short db.prod.acme.example
		read ssh shop-prod 'df -h; ss -tlnp'`,
	},
	{
		Names: `tsc fzf vimdiff eslint prettier biome oxlint stylelint markdownlint cspell codespell vale shellcheck shfmt hadolint yamllint
		actionlint ruff black isort flake8 pylint mypy pyright bandit rubocop standardrb brakeman phpstan psalm php-cs-fixer pint
		gofmt goimports gofumpt golangci-lint staticcheck rustc rustfmt rustup gcc g++ cc clang clang-format cmake ninja javac
		webpack rollup esbuild parcel swc babel tsup postcss tailwindcss sass vue-cli-service react-scripts storybook
		gatsby jekyll zola pelican sentry-cli htmlproofer sphinx-build typedoc pandoc convert magick ffmpeg dot mmdc protoc buf sqlc sqlfluff
		pg_format tflint tfsec checkov terraform-docs trivy semgrep gitleaks kustomize kubeval kubeconform kube-linter conftest
		opa ansible-lint ansible-galaxy ansible-vault ansible-inventory ansible-doc cfn-lint jsonnet cue ytt pre-commit lefthook
		husky lint-staged commitlint changeset git-cliff mkcert gpg age virtualenv
		colima vagrant multipass limactl tig lazygit sd ast-grep sg fastmod codemod jscodeshift comby rpl dasel rename qrencode tshark hg svn git-filter-repo
		git-lfs git-crypt git-secrets bfg kubeseal kubescape kube-score polaris pluto helm-docs datree infracost terrascan
		trufflehog detect-secrets grype syft snyk cosign dive knip depcheck madge ts-prune size-limit dprint taplo djlint yamlfmt
		pyupgrade pytype ty sorbet srb yard rdoc jsdoc doxygen mdbook vitepress eleventy asciidoctor typst pdflatex
		plantuml svgo imagemin cwebp optipng exiftool openapi-generator swagger-codegen redocly spectral ajv gomplate jinja2 j2
		cookiecutter copier yo plop hygen mockgen mockery wire swag templ ctags dos2unix unix2dos step htpasswd certutil
		keytool pass security gpg2 svelte-check vue-tsc rolldown rspack tsdown unbuild expo xcodebuild swiftlint ktlint detekt
		kotlinc scalac ghc zig meson tree-sitter ssh-keygen ssh-add ssh-agent keychain dockerd split ni nun flutter jira linear ntfy`,
		Model: LocalTool,
		Local: true,
		Examples: `
		elsewhere shellcheck -e acme-prod scripts/deploy.sh`,
	},
}

// LocalTool is the model of a tool that reaches nothing from here, and of which nothing is known on a remote machine.
func LocalTool(c *engine.Call) {
	if !c.Has("--check") && !lexicon.In("check lint validate", c.Operand(0)) || c.Has("--fix --write") {
		engine.MayAlter(c)
	}
}
