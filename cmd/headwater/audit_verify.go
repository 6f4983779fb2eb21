package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/client"
	"github.com/headwater-catalog/headwater/internal/render"
)

const maxShownFaults = 50

func newAuditVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check the audit log against its hash chain",
		Long: `Check the audit log against its hash chain. The exit status is 1 if a record is changed,
missing, inserted or out of order.

Whoever can write to the database can also make the chain anew, unless the server has
--audit-keys, or put an older log back. To find that, keep the head that this prints where
they cannot reach it, and pass it the next time. --head-file does both.`,
		Example: `  headwater audit verify
  headwater audit verify --head-file ~/headwater.head`,
		Args: cobra.NoArgs,
	}
	heads := cmd.Flags().StringSlice("head", nil, "`heads` from earlier runs, which the log must still have")
	path := cmd.Flags().String("head-file", "", "check the last head in this `file`, and add the new one if the log is intact")
	output := addFormatFlag(cmd, "text", "json")
	runRemote(cmd, func(ctx context.Context, r *remote, _ []string) error {
		kept, err := r.lastHead(*path)
		if err != nil {
			return err
		}
		all := lo.Compact(append(tidy(*heads), kept))
		bar := newProgress(r.stderr, "records", false)
		v, err := r.VerifyAuditLog(ctx, all, bar.set)
		if bar.clear(); err != nil {
			return err
		}
		intact := len(v.Faults) == 0
		if intact && *path != "" && v.Head != kept {
			if err := appendLine(*path, v.Head); err != nil {
				return err
			}
		}
		result := struct {
			OK bool `json:"ok"`
			client.AuditVerification
		}{intact, v}
		return problemsIf(!intact, r.result(output, result, func() string { return describeVerification(v, len(all) > 0) }))
	})
	return cmd
}

// lastHead returns "" if there is no file yet.
func (r *remote) lastHead(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	text, err := os.ReadFile(path)
	head := lo.LastOrEmpty(strings.Fields(strings.TrimPrefix(string(text), "\uFEFF")))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if head == "" {
		r.warn("%s has no head yet, so this run is checked against none.", path)
	}
	return head, nil
}

func appendLine(path, line string) error {
	before, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(before) > 0 && !slices.Contains([]byte("\r\n"), before[len(before)-1]) {
		line = "\n" + line
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, line)
	return errors.Join(err, file.Close())
}

var faultMeanings = map[client.AuditFaultKind]string{
	client.AuditFaultKindChanged:     "changed, moved or forged",
	client.AuditFaultKindMissing:     "missing",
	client.AuditFaultKindInserted:    "inserted",
	client.AuditFaultKindUnlinked:    "one of them was replaced",
	client.AuditFaultKindFalseStart:  "dropped, and not by the server's retention",
	client.AuditFaultKindFalseEnd:    "the log did not end here, so later records were cut off",
	client.AuditFaultKindRewritten:   "not what the kept head stands for, so the chain was made anew",
	client.AuditFaultKindHeadExpired: "that of the kept head, and said to have expired; check that against the server's retention",
	client.AuditFaultKindUnknownKey:  "hashed with a key that is not among the server's --audit-keys",
	client.AuditFaultKindUnkeyed:     "hashed without a key; if that was before the server had one, add none to its --audit-keys",
}

func describeVerification(v client.AuditVerification, headKept bool) string {
	var text strings.Builder
	for _, fault := range lo.Slice(v.Faults, 0, maxShownFaults) {
		which := lo.Ternary(fault.From == fault.Through, fmt.Sprint("Record ", fault.From), fmt.Sprint("Records ", fault.From, " to ", fault.Through))
		fmt.Fprintf(&text, "%s: %s\n", which, lo.ValueOr(faultMeanings, fault.Kind, render.Plain(word(fault.Kind))))
	}
	switch {
	case len(v.Faults) > 0:
		fmt.Fprintf(&text, "The log is not intact: %s among %s.\n", render.Count(len(v.Faults), "fault"), render.Count(v.Records, "record"))
	case v.Records == 0:
		text.WriteString("The log is empty.\n")
	default:
		fmt.Fprintf(&text, "The log is intact: %s, from number %d.\nHead: %s\n", render.Count(v.Records, "record"), v.First, render.Plain(v.Head))
		if v.WithoutKey > 0 && !headKept {
			fmt.Fprintf(&text, "%d of them were hashed without a key, so only a kept head can show that their chain was made anew.\n", v.WithoutKey)
		}
	}
	return text.String()
}
