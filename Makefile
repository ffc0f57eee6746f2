# See "Working on savekit" in docs/architecture.md.
.PHONY: demo twin miner miner-web miner-wasm wasm test test-native test-wasm test-e2e test-package test-example test-windows test-firefox test-webkit test-programs fuzz lint cross bench package clean

WASM := GOOS=js GOARCH=wasm
NODE_TEST := node --test --test-concurrency=1 --test-reporter=spec
MODULES := node_modules/.package-lock.json
PORT ?= 8080
FUZZTIME ?= 30s

demo: wasm
	go run ./internal/cmd/serve -port $(PORT) web

twin: wasm
	$(WASM) go build -o examples/twin/twin.wasm ./examples/twin
	@echo "The twin is at examples/twin/ under this address."
	go run ./internal/cmd/serve -port $(PORT) .

miner:
	go -C examples/miner run .

miner-web: miner-wasm
	@echo "Miner is at examples/miner/ under this address."
	go run ./internal/cmd/serve -port $(PORT) .

miner-wasm:
	$(WASM) go -C examples/miner build -ldflags='-s -w' -o miner.wasm .

# Inlining in these packages adds to the download, and a save spends little time in them.
COLD := fmt reflect time os compress/flate internal/fmtsort internal/bisect internal/godebug internal/poll \
	./wasm ./storage ./internal/engine ./internal/history ./internal/queue ./internal/report ./internal/shelf

wasm:
	$(WASM) go build -trimpath -ldflags='-s -w' $(COLD:%=-gcflags=%=-l) -o web/savekit.wasm ./wasm
	go run ./internal/cmd/joindata web/savekit.wasm

test: test-native test-wasm test-e2e test-package test-example

test-native:
	go test -race ./...

test-wasm: .bin/wasmbrowsertest
	scripts/chrome
	$(WASM) go test -timeout 10m -exec '"$(CURDIR)/scripts/in-chrome"' ./storage/... ./slot/... ./profile/... ./internal/codec/... ./internal/format/...

test-e2e: test-programs
	$(NODE_TEST) e2e/*.test.js

test-package: package $(MODULES)
	$(NODE_TEST) e2e/package/*.test.js

test-example: miner-wasm $(MODULES)
	$(NODE_TEST) e2e/example/*.test.js

test-windows:
	scripts/wine/test ./...

test-firefox: test-programs
	TEST_BROWSER=firefox $(NODE_TEST) e2e/*.test.js

IN_WEBKIT := api mistakes lifetime adopt move database large tabs

test-webkit: test-programs
	scripts/webkit driver
	scripts/need XAUTH xauth xauth
	TEST_BROWSER=webkit "$$(scripts/need XVFB_RUN xvfb-run xvfb)" -a $(NODE_TEST) $(IN_WEBKIT:%=e2e/%.test.js) e2e/webkit/*.test.js

# What the page tests load.
test-programs: wasm $(MODULES) .bin/first-release/savekit.wasm
	$(WASM) go build -o .bin/game.wasm ./e2e/game

.bin/first-release/savekit.wasm:
	scripts/first-release $(@D)

fuzz:
	go test ./internal/format -run '^$$' -fuzz FuzzParse -fuzztime $(FUZZTIME)
	go test ./internal/format -run '^$$' -fuzz FuzzImport -fuzztime $(FUZZTIME)

lint: .bin/golangci-lint $(MODULES)
	.bin/golangci-lint run
	$(WASM) .bin/golangci-lint run
	GOOS=windows .bin/golangci-lint run
	go mod tidy -diff
	cd examples/miner && ../../.bin/golangci-lint run && $(WASM) ../../.bin/golangci-lint run && go mod tidy -diff
	npx eslint --max-warnings 0 .
	npx tsc
	@cmp web/wasm_exec.js "$$(go env GOROOT)/lib/wasm/wasm_exec.js" || \
		{ echo "web/wasm_exec.js is not this Go version's: copy it from GOROOT/lib/wasm"; exit 1; }

cross:
	GOOS=windows GOARCH=amd64 go vet ./...
	GOOS=windows GOARCH=386 go build ./...
	GOOS=darwin GOARCH=arm64 go vet ./...
	GOOS=android GOARCH=arm64 go build ./profile

bench: wasm $(MODULES)
	@node bench/run.js

package: wasm
	scripts/package

clean:
	rm -rf .bin dist node_modules web/savekit.wasm

.bin/%: tools/go.mod tools/go.sum
	GOBIN="$(CURDIR)/.bin" go -C tools install $$(go -C tools list tool | grep '/$*$$')
	@touch $@

$(MODULES): package.json package-lock.json
	npm ci --ignore-scripts
