package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// cut replaces a piece of the server's source.
type cut struct{ file, from, to string }

const unrecorded = `func unrecorded(ctx context.Context, _ catalog.Tenant, _ audit.Event, do func(context.Context) error) error { return do(ctx) }`

// unguardedCuts take authentication, rate limits, authorisation and the audit log out of every request. They exist only
// here, so the program that is shipped has no way to run without those.
var unguardedCuts = []cut{
	{"server/server.go", "type health struct", "var anybody = auth.BuiltInAdmin(catalog.DefaultTenant)\n\ntype health struct"},
	{"server/server.go", "s.authenticateInTurn(ctx, r)", "anybody, error(nil)"},
	{"server/server.go", "err = s.limits.admit(caller, tooFast)", "_ = audit.API"},
	{"server/server.go", "audit.WithActor(auth.WithPrincipal(ctx, caller), actorOf(r, caller))", "auth.WithPrincipal(ctx, caller)"},
	{"server/server.go", "s.requiring(auth.Ingest, s.ingesting(s.postEvent))", "s.ingesting(s.postEvent)"},
	{"server/openlineage.go", "type failedEvent struct", unrecorded + "\n\ntype failedEvent struct"},
	{"server/openlineage.go", "s.Services.Trail.Attempt(", "unrecorded("},
	{"server/graphql.go", "resolve = g.recordMutations(resolve)", ""},
	{"server/graphql.go", "g.guard.Before(resolve)", "resolve"},
	{"internal/ingest/history/count.go", "r.noteReads(t, b)", ""},
}

// cutSources returns the text of each file that has cuts, by its path. Each cut must fit exactly one place.
func cutSources(root string) (map[string]string, error) {
	sources := map[string]string{}
	for _, c := range unguardedCuts {
		path := filepath.Join(root, c.file)
		if sources[path] == "" {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			sources[path] = string(text)
		}
		if n := strings.Count(sources[path], c.from); n != 1 {
			return nil, fmt.Errorf("%s has %q %d times, and not once: bring unguardedCuts up to date", c.file, c.from, n)
		}
		sources[path] = strings.Replace(sources[path], c.from, c.to, 1)
	}
	return sources, nil
}

// buildUnguarded compiles the server with the cuts into dir, from the sources in the working directory.
func buildUnguarded(ctx context.Context, dir string) (binary string, err error) {
	sources, err := cutSources(".")
	if err != nil {
		return "", err
	}
	replaced := map[string]string{}
	for path, text := range sources {
		replaced[path] = filepath.Join(dir, fmt.Sprint(len(replaced), ".go"))
		if err := os.WriteFile(replaced[path], []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	overlay, binary := filepath.Join(dir, "overlay.json"), filepath.Join(dir, "unguarded")
	if err := os.WriteFile(overlay, encode(object{"Replace": replaced}), 0o600); err != nil {
		return "", err
	}
	if output, err := exec.CommandContext(ctx, "go", "build", "-trimpath", "-overlay", overlay, "-o", binary, "./cmd/headwater").CombinedOutput(); err != nil {
		return "", fmt.Errorf("build the baseline: %w\n%s", err, output)
	}
	return binary, nil
}
