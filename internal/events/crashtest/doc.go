// Package crashtest holds the container to its promises from outside: it sends seeded events to `millrace serve` in a child process,
// kills it, takes its target away, and compares the tables with plain arithmetic. To try other seeds:
//
//	go test ./internal/events/crashtest -seed 7
package crashtest
