package main

import (
	"context"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newWhoamiCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "whoami", Short: "Show who a token stands for, and what it may do", Args: cobra.NoArgs}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		viewer, err := r.Viewer(ctx)
		if err != nil {
			return err
		}
		return r.result(output, viewer, func() string {
			return render.Table([][]string{
				{"USER", "TENANT", "ROLES", "PERMISSIONS"}, {viewer.Name, viewer.Tenant, listNames(viewer.Roles), listNames(viewer.Permissions)},
			})
		})
	})
	return cmd
}

func newUserCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "create NAME --role ROLE...",
		Short:   "Add a person or a service",
		Example: "  headwater user create airflow --service --role ingester",
		Args:    cobra.ExactArgs(1),
	}
	names := cmd.Flags().StringSlice("role", nil, "its `roles`, of "+listNames(client.AllRole))
	service := cmd.Flags().Bool("service", false, "it is a program")
	lo.Must0(cmd.MarkFlagRequired("role"))
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		roles, err := enumValues("role", *names, client.AllRole)
		if err != nil {
			return err
		}
		user, err := r.CreateUser(ctx, args[0], lo.Ternary(*service, client.UserKindService, client.UserKindPerson), roles...)
		if err != nil {
			return err
		}
		return r.result(output, user, func() string { return render.Table([][]string{{"USER", "ROLES"}, {user.Name, listNames(user.Roles)}}) })
	})
	return commandGroup("user", "Add users", cmd)
}

func newTokenCommand() *cobra.Command {
	create := &cobra.Command{
		Use:     "create USER --name NAME",
		Short:   "Make a token for a user, and print it once",
		Example: "  headwater token create airflow --name production --scope ingest --days 180",
		Args:    cobra.ExactArgs(1),
	}
	name := create.Flags().String("name", "", "what the token is for")
	names := create.Flags().StringSlice("scope", nil, "the most that it allows, as `permissions` (default: all of the user's but manage_tokens)")
	days := create.Flags().Uint16("days", 90, "how many `days` it lasts")
	lo.Must0(create.MarkFlagRequired("name"))
	output := addFormatFlag(create, "text", "json")
	runRemote(create, func(ctx context.Context, r *remote, args []string) error {
		scopes, err := enumValues("scope", *names, client.AllPermission)
		if err != nil {
			return err
		}
		made, err := r.CreateToken(ctx, args[0], *name, scopes, time.Now().UTC().AddDate(0, 0, int(*days)))
		if err != nil {
			return err
		}
		r.warn("%s allows %s until %s. It cannot be shown again.", made.Token.ID, listNames(made.Token.Scopes), made.Token.ExpiresAt.Format(time.DateOnly))
		return r.result(output, made, func() string { return render.Plain(made.Secret) + "\n" })
	})

	revoke := &cobra.Command{Use: "revoke ID", Short: "End a token for good", Args: cobra.ExactArgs(1)}
	runRemote(revoke, func(ctx context.Context, r *remote, args []string) error { return r.RevokeToken(ctx, args[0]) })
	return commandGroup("token", "Make and revoke tokens", create, revoke)
}

func newTenantCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "create NAME", Short: "Create an empty catalog, and print its admin's token once", Args: cobra.ExactArgs(1)}
	output := addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		token, err := r.CreateTenant(ctx, args[0])
		if err != nil {
			return err
		}
		return r.result(output, map[string]string{"tenant": args[0], "adminToken": token}, func() string { return render.Plain(token) + "\n" })
	})
	return commandGroup("tenant", "Create tenants", cmd)
}

// commandGroup returns a command that only holds others. An unknown one is wrong usage.
func commandGroup(name, short string, commands ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	group.AddCommand(commands...)
	return group
}
