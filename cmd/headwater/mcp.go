package main

import (
	"context"
	"errors"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/internal/mcpserver"
)

func newMCPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the catalog to an agent, over the Model Context Protocol",
		Long: `Serve the catalog to an agent, over the Model Context Protocol on standard input and output.

The agent's own program starts this command. Its tools are search, describe, lineage,
impact and check. They only read, and see what the token may see. It ends when its
input does.`,
		Example: `  HEADWATER_URL=https://catalog.example HEADWATER_TOKEN=... headwater mcp`,
		Args:    cobra.NoArgs,
	}
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		err := mcpserver.New(r.Client, version).Run(ctx, &mcp.StdioTransport{})
		if errors.Is(err, context.Canceled) { // A signal is one of the ways in which a client ends a server.
			return nil
		}
		return err
	})
	return cmd
}
