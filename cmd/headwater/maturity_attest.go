package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

func newAttestCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "attest [flags] TEAM CONTROL",
		Short: "Say that a team meets a control, with evidence for somebody else to review",
		Example: `  headwater maturity attest analytics GOV-2 --framework security \
    --evidence "The team lead, with the on-call engineer as deputy" --link https://wiki.example/analytics`,
		Args: cobra.ExactArgs(2),
	}
	name, output := addFrameworkFlag(cmd), addFormatFlag(cmd, "table", "json")
	evidence := cmd.Flags().String("evidence", "", "what shows that the control is met")
	links := cmd.Flags().StringArray("link", nil, "the address of a document; repeat it for more")
	var expires instant
	cmd.Flags().Var(&expires, "expires", "when the evidence runs out, if that is sooner than the control allows")
	lo.Must0(cmd.MarkFlagRequired("evidence"))
	runForTeam(cmd, func(ctx context.Context, r *remote, team string, args []string) error {
		a, err := r.AttestControl(ctx, client.AttestControlInput{
			Team: team, Framework: *name, Control: args[0], Evidence: *evidence, Links: *links, ExpiresAt: lo.EmptyableToPtr(expires.Time),
		})
		if err != nil {
			return err
		}
		return r.showAttestation(output, a)
	})
	return cmd
}

func newReviewCommand(accept bool) *cobra.Command {
	cmd := &cobra.Command{Use: "accept [flags] ID", Short: "Accept somebody else's attestation", Args: cobra.ExactArgs(1)}
	note, output := cmd.Flags().String("note", "", "why"), addFormatFlag(cmd, "table", "json")
	if !accept {
		cmd.Use, cmd.Short = "reject [flags] ID", "Reject somebody else's attestation, even one that was accepted"
		lo.Must0(cmd.MarkFlagRequired("note"))
	}
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		a, err := r.ReviewAttestation(ctx, args[0], accept, *note)
		if err != nil {
			return err
		}
		return r.showAttestation(output, a)
	})
	return cmd
}

func newMaturityWithdrawCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "withdraw [flags] ID", Short: "Take back an attestation or an application", Args: cobra.ExactArgs(1)}
	output := addFormatFlag(cmd, "table", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, args []string) error {
		if strings.HasPrefix(args[0], "assessment") {
			a, err := r.WithdrawApplication(ctx, args[0])
			if err != nil {
				return err
			}
			return r.result(output, a, func() string { return describeAssessment(a) })
		}
		a, err := r.WithdrawAttestation(ctx, args[0])
		if err != nil {
			return err
		}
		return r.showAttestation(output, a)
	})
	return cmd
}

func newAttestationsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "attestations [flags] [TEAM]", Short: "List attestations with their evidence, the latest first",
		Example: "  headwater maturity attestations --state pending", Args: cobra.MaximumNArgs(1),
	}
	state := cmd.Flags().String("state", "", "only those that are "+listNames(client.AllAttestationState))
	limit, output := cmd.Flags().Int("limit", 50, "the most to list"), addFormatFlag(cmd, "table", "json")
	runForTeam(cmd, func(ctx context.Context, r *remote, team string, _ []string) error {
		states, err := enumValues("state", tidy([]string{*state}), client.AllAttestationState)
		if err != nil {
			return err
		}
		return printMaturityPage(ctx, r, output, r.Attestations(team, lo.FirstOrEmpty(states)), *limit, "attestation",
			"ID|TEAM|FRAMEWORK|CONTROL|STATE|BY|EXPIRES|EVIDENCE", func(a client.Attestation) []string {
				return []string{
					a.ID, a.Team.Name, a.Framework, a.Control, word(a.State), a.AttestedBy, a.ExpiresAt.Format(time.DateOnly),
					strings.Join(append([]string{a.Evidence}, a.Links...), " "),
				}
			})
	})
	return cmd
}

func (r *remote) showAttestation(output *format, a client.Attestation) error {
	return r.result(output, a, func() string {
		return fmt.Sprintf("%s: %s of %s for %s is %s.\n", a.ID, a.Control, a.Framework, render.Plain(a.Team.Name), word(a.State))
	})
}
