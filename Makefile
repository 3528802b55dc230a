VERSION  ?= $(shell sed -n 's/^const Release = "\(.*\)"/\1/p' internal/version/version.go)
COMMIT   := $(shell test -e .git && git describe --always --dirty --abbrev=7 --exclude '*' 2>/dev/null)
PREFIX   ?= $(HOME)/.local
FUZZTIME ?= 30s

PROGRAMS := relaybay relaybay-hook relaybay-mcp
OUT      := bin
DIST     := dist
BUILD    := go build -trimpath -buildvcs=false -ldflags '-s -w -X relaybay/internal/version.stamp=$(VERSION)$(addprefix +,$(COMMIT))' -o '$(OUT)/'

# The coding agents that `make test-client` drives. CLIENT names Claude Code's program, and the others lie beside it.
CLIENTS    := @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 @github/copilot@1.0.102 opencode-ai@1.19.5
CLIENT_DIR := .tools/clients-$(firstword $(shell echo $(CLIENTS) | cksum))
CLIENT     ?= $(CLIENT_DIR)/node_modules/.bin/claude

# End-to-end tests take the programs from this folder, so that each package need not link them again.
WITH_PROGRAMS := RELAYBAY_TEST_BIN='$(CURDIR)/bin'

export CGO_ENABLED := 0

.PHONY: build test test-browsers test-client test-secrets test-platforms test-race lint demo demo-ui demo-team bench fuzz docs install dist clean

build:
	$(BUILD) $(addprefix ./cmd/,$(PROGRAMS))

test: build
	$(WITH_PROGRAMS) go test -trimpath ./...

# The dashboard's tests with the sweep of every page and form, in each browser.
test-browsers: build
	for browser in chromium firefox; do \
		$(WITH_PROGRAMS) RELAYBAY_TEST_BROWSER=$$browser go test -trimpath -count=1 -timeout 20m -tags sweep ./test/browser/... || exit 1; \
	done

test-client: build $(CLIENT)
	$(WITH_PROGRAMS) RELAYBAY_TEST_CLIENT='$(abspath $(CLIENT))' go test -trimpath -count=1 -timeout 30m -tags client ./test/client/...
	$(WITH_PROGRAMS) RELAYBAY_TEST_ALL_CASES=1 go test -trimpath -count=1 -run ThroughEveryAdapter ./test/hook

# `make test` plants a key at one word in 16 of the guard's cases, and this at every word.
test-secrets:
	go test -trimpath -count=1 -run Planted ./pkg/guard -every-word

$(CLIENT_DIR)/node_modules/.bin/claude:
	npm install --prefix $(CLIENT_DIR) --no-audit --no-fund --save-exact $(CLIENTS)

# Windows under Wine and linux/arm64 under qemu-user.
test-platforms:
	GOOS=windows GOARCH=amd64 $(MAKE) -s build OUT=.tools/platforms/windows-amd64
	GOOS=linux GOARCH=arm64 $(MAKE) -s build OUT=.tools/platforms/linux-arm64
	GOOS=windows GOARCH=amd64 go test -trimpath -c -o .tools/platforms/guard.test.exe ./pkg/guard
	go test -trimpath -count=1 -tags platforms ./test/platforms

# The race detector needs cgo; the programs under test are still built without it.
test-race: build
	$(WITH_PROGRAMS) CGO_ENABLED=1 go test -trimpath -race ./test/faults/... ./pkg/store/... ./pkg/snapshot/... ./pkg/spool/... ./internal/web/...

lint:
	go vet -trimpath -tags client,platforms,sweep ./...
	golangci-lint run ./...

demo: build
	scripts/demo.sh

demo-team: build
	scripts/demo-team.sh

demo-ui: build
	scripts/demo-ui.sh

bench: build
	go run -trimpath ./bench

# `go test -fuzz` takes one target at a time.
fuzz:
	@grep -ro --include='*_test.go' '^func Fuzz[[:alnum:]_]*' cmd internal pkg test | while IFS=: read -r file target; do \
		echo "$$file: $${target#func }"; \
		go test -trimpath -run '^$$' -fuzz "^$${target#func }\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s "./$$(dirname "$$file")" || exit 1; \
	done

docs:
	go generate ./...

install: build
	install -d '$(DESTDIR)$(PREFIX)/bin'
	install -m 0755 $(addprefix bin/,$(PROGRAMS)) '$(DESTDIR)$(PREFIX)/bin'

dist:
	scripts/dist.sh '$(VERSION)' '$(DIST)'

clean:
	rm -rf bin dist .tools
