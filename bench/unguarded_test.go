package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheBaselinesCutsStillFitTheServer(t *testing.T) {
	_, err := cutSources("..")
	require.NoError(t, err)
}
