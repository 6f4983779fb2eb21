package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// adminTokenPath is where a server that was given no admin token keeps the one that it made.
func adminTokenPath(dataDir string) string { return filepath.Join(dataDir, "admin-token") }

// installAdminToken installs the token from the settings, or else the one in the data folder.
func installAdminToken(ctx context.Context, settings *serveSettings, tokens *auth.Service, log *slog.Logger) error {
	token, origin := settings.adminToken, "the admin token"
	if token == "" {
		origin = adminTokenPath(settings.dataDir)
		var err error
		if token, err = readOrMakeSecret(origin, auth.NewSecret); err != nil {
			return fmt.Errorf("keep the admin token: %w", err)
		}
		log.InfoContext(ctx, "requests need the admin token", "file", origin)
	}
	if err := tokens.InstallAdmin(ctx, catalog.DefaultTenant, token); err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	return nil
}

// readOrMakeSecret takes an empty file, which a crash can leave, for a missing one.
func readOrMakeSecret(path string, generate func() string) (string, error) {
	stored, err := os.ReadFile(path)
	if len(stored) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return string(stored), err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	secret := generate()
	return secret, writeWhole(path, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, secret)
		return err
	})
}
