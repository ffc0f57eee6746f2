include Makefile
.PHONY: miner miner-web miner-wasm test-example

miner:
	go -C examples/miner run .

miner-web: miner-wasm
	@echo "Miner is at examples/miner/ under this address."
	go run ./internal/cmd/serve -port $(PORT) .

miner-wasm:
	$(WASM) go -C examples/miner build -o miner.wasm .

test-example: miner-wasm $(MODULES)
	$(NODE_TEST) e2e/example/*.test.js
