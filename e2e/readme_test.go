package e2e

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheReadmeWorksOnTheDemo(t *testing.T) {
	t.Parallel()
	readme, err := os.ReadFile("../README.md")
	require.NoError(t, err)
	firstScreen, _, _ := strings.Cut(string(readme), "\n## ")
	s := newServer(t, embedded, "--demo")
	s.token = ""
	s.start()

	query := regexp.MustCompile("(?s)```graphql\n(.*?)```").FindStringSubmatch(firstScreen)
	require.NotNil(t, query)
	assert.Contains(t, string(s.query(query[1], nil, nil).Data), `{"dataset":{"name":"shop.order_items"},"name":"price_cents"}`)

	commands := regexp.MustCompile(`(?m)^bin/headwater (.*)$`).FindAllStringSubmatch(firstScreen, -1)
	require.NotEmpty(t, commands)
	for _, command := range commands {
		assert.Contains(t, s.mustCLI(strings.Fields(command[1])...), "mart.daily_revenue")
	}
}
