VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
MPICC     ?= mpicc
LDFLAGS   := -X main.version=$(VERSION)
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
ENGINE    := ./internal/kernel/... ./internal/engine/... ./worker
SHA256    := $(if $(shell command -v sha256sum),sha256sum,shasum -a 256)

.PHONY: build mpi test race fuzz lint generate bench test-neon test-avx512 dist clean

build: ## the program, in pure Go
	CGO_ENABLED=0 go build -ldflags '$(LDFLAGS)' -o lifebatch ./cmd/lifebatch

mpi: ## the same program, linked to MPI
	CC=$(MPICC) CGO_ENABLED=1 go build -tags mpi -ldflags '$(LDFLAGS)' -o lifebatch ./cmd/lifebatch

test: ## every test; those that need Golly or MPI skip without them
	go test ./...

race: ## the packages whose goroutines share cells or files
	go test -race -short -vet=off ./tile ./internal/engine/... ./snapshot ./internal/store/rundir ./internal/batch/job ./internal/batch/sweep ./internal/view/raster
	go test -race -short -vet=off -run 'EveryWorker|Match|Cancel|Rank|Rewinding' ./worker
	go test -race -short -vet=off -run DependOnlyOnThePlan ./internal/batch/search

fuzz: ## every parser, for FUZZTIME each
	.ci/fuzz

lint:
	.ci/lint

generate: ## the kernels, after a change in internal/kernel/codegen
	go generate ./internal/kernel

bench:
	go test -run '^$$' -bench . ./...

test-neon: ## the Arm kernels under qemu-user, without SHA3 and with it
	for cpu in cortex-a72 max; do \
		LIFEBATCH_REQUIRE_KERNELS=neon GOARCH=arm64 go test -count=1 -short -vet=off -exec "qemu-aarch64 -cpu $$cpu" \
			-run 'Kernel|Dense.*Naive|AnyP|Ships|DrawsNever|ChanceInDeep' $(ENGINE) || exit; \
	done

test-avx512: ## the AVX-512 kernel, under Bochs if this CPU lacks it
	if grep -qs avx512bw /proc/cpuinfo; then LIFEBATCH_REQUIRE_KERNELS=avx512 go test -count=1 -short $(ENGINE); else .ci/bochs; fi

dist: ## archives and checksums in dist/
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*}; arch=$${platform#*/}; name=lifebatch-$(VERSION)-$$os-$$arch; \
		mkdir -p dist/$$name; \
		CGO_ENABLED=0 GOOS=$$os GOARCH=$$arch go build -trimpath -ldflags '-s $(LDFLAGS)' -o dist/$$name/ ./cmd/lifebatch; \
		cp -R README.md LICENSE docs examples dist/$$name; \
		if [ $$os = windows ]; then (cd dist && zip -qr $$name.zip $$name); else tar -C dist -czf dist/$$name.tar.gz $$name; fi; \
		rm -r dist/$$name; \
	done
	cd dist && $(SHA256) lifebatch-* >SHA256SUMS

clean:
	rm -rf lifebatch dist
