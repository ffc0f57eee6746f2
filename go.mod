module github.com/savekit/savekit

go 1.26.0

ignore ./node_modules

require (
	github.com/adrg/xdg v0.5.3
	github.com/go-json-experiment/json v1.27.2
	github.com/gofrs/flock v0.13.2
	github.com/hack-pad/safejs v0.1.1
	github.com/klauspost/compress v1.21.0
	github.com/matryer/is v1.4.1
	pgregory.net/rapid v1.3.0
)

require golang.org/x/sys v0.49.0
