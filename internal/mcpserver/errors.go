package mcpserver

import (
	"context"
	"errors"
	"fmt"

	"github.com/headwater-catalog/headwater/client"
)

// explain says whether the agent can mend a failure, or only its user.
func explain(err error) error {
	var advice string
	switch {
	case errors.Is(err, client.ErrUnauthenticated):
		advice = ". Ask the user to set a valid HEADWATER_TOKEN for `headwater mcp`"
	case errors.Is(err, client.ErrForbidden):
		advice = ". Ask the user for the token of someone who has a role"
	case errors.Is(err, client.ErrNoAnswer), errors.Is(err, context.DeadlineExceeded):
		advice = ". Nothing was learnt. Ask the user whether the server at HEADWATER_URL runs"
	case errors.Is(err, client.ErrUnavailable):
		advice = ". Nothing was learnt. Try again later"
	}
	return fmt.Errorf("%s%s", clip(err.Error(), 3*paragraphBytes), advice)
}
