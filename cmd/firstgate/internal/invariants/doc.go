// Package invariants has only tests: of what holds for every bundle, from its bytes to its report.
//
// They draw on a few scenes. To draw on a whole corpus, and more often:
//
//	go test ./cmd/firstgate/internal/invariants -corpus $PWD/testdata -rapid.checks 5000
package invariants
