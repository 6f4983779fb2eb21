package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestWhereTheMasterKeyComesFrom(t *testing.T) {
	dir := t.TempDir()
	open := func(s serveSettings) (string, error) {
		s.dataDir = dir
		err := s.openMasterKeys()
		return s.masterKey.keys.Current(), err
	}
	none, err := open(serveSettings{postgresURL: "postgres://db/headwater"})
	require.NoError(t, err)
	assert.Empty(t, none, "replicas must not each make their own")

	made, err := open(serveSettings{})
	require.NoError(t, err)
	require.NotEmpty(t, made)
	file := filepath.Join(dir, "master-key")
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	for _, given := range []masterKeySettings{{}, {file: file}, {text: string(text)}} {
		again, err := open(serveSettings{masterKey: given})
		require.NoError(t, err)
		assert.Equal(t, made, again)
	}

	for cause, given := range map[string]masterKeySettings{
		"not both": {text: string(text), file: file}, "at least 32 characters": {text: "short"},
		"no such file": {file: file + ".gone"}, "holds no master key": {file: os.DevNull},
	} {
		_, err := open(serveSettings{masterKey: given})
		assert.ErrorContains(t, err, cause)
	}
}
