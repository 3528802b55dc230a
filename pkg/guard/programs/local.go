package programs

// These take no target, so a live name in their arguments is only text.
var localPrograms = []program{
	{Names: "date", Verbs: verbs{Write: "-s|--set", Otherwise: read}},
	{Names: `wc diff cmp comm less more bat tree stat file du df sleep true false yes test [ expr bc cal tac nl paste
		join column fold fmt rev expand unexpand split strings od xxd hexdump md5sum md5 sha1sum sha256sum sha512sum shasum cksum
		zcat zgrep zless bzcat xzcat zstdcat ag ack fd fdfind locate whereis man tldr whoami id groups uname arch nproc uptime
		w who last lastlog free vmstat iostat mpstat sar top htop ps pgrep pidof pstree lsof ss netstat lsblk lscpu lsmod
		lsb_release findmnt getent getconf locale tty clear tput history colordiff delta xmllint jo iconv dig nslookup host whois
		ssh-keygen ssh-add ssh-agent pbcopy pbpaste xclip wl-copy say notify-send cloc tokei uuidgen numfmt shuf nvidia-smi
		pg_controldata pg_lsclusters fzf glow`,
		Verbs: verbs{Otherwise: read}, Examples: `
		elsewhere dig +short db.prod.acme.example
		read ssh shop-prod 'df -h; ss -tlnp'`},
	{Names: `tsc eslint prettier biome oxlint stylelint markdownlint cspell codespell vale shellcheck shfmt hadolint yamllint
		actionlint ruff black isort flake8 pylint mypy pyright bandit rubocop standardrb brakeman phpstan psalm php-cs-fixer pint
		gofmt goimports gofumpt golangci-lint staticcheck rustc rustfmt rustup gcc g++ cc clang clang-format cmake ninja javac
		vite webpack rollup esbuild parcel swc babel tsup postcss tailwindcss sass ng vue-cli-service react-scripts storybook
		astro gatsby hugo jekyll mkdocs sphinx-build typedoc pandoc convert magick ffmpeg dot mmdc protoc buf sqlc sqlfluff
		pg_format tflint tfsec checkov terraform-docs trivy semgrep gitleaks kustomize kubeval kubeconform kube-linter conftest
		opa ansible-lint ansible-galaxy ansible-vault ansible-inventory ansible-doc cfn-lint jsonnet cue ytt pre-commit lefthook
		husky lint-staged commitlint changeset git-cliff mkcert gpg age virtualenv pyenv rbenv nvm fnm corepack kind k3d minikube
		colima tig lazygit`,
		Model: works, Examples: `
		elsewhere vite build --mode production --base https://shop.acme.example
		elsewhere shellcheck -e acme-prod scripts/deploy.sh`},
}

// works is the model of a tool that reaches nothing from here, and of which nothing is known on a remote machine.
func works(*call) {}
