WEB := services/gateway/web

.PHONY: generate
generate:
	.venv/bin/python scripts/generate.py
	if [ -d $(WEB)/node_modules ]; then npm --prefix $(WEB) run --silent generate; fi
