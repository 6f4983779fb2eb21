package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"
	"github.com/spf13/cobra"

	"github.com/headwater-catalog/headwater/internal/render"
)

// doctorPatience is how long one examination may wait for answers.
const doctorPatience = 30 * time.Second

func newDoctorCommand() *cobra.Command {
	var settings serveSettings
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Say what is wrong with a server's set-up, and how to mend it",
		Long: `Examine all that a server with these settings depends on. Give it the flags and variables
of serve, as the same user. The server may run or be stopped.

It changes nothing, and prints no secret. The exit status is 1 if it finds a problem; a
warning leaves it 0.`,
		Example: `  headwater doctor
  HEADWATER_POSTGRES_URL=postgres://db/headwater headwater doctor --format json`,
		Args: cobra.NoArgs,
	}
	output := addFormatFlag(cmd, "text", "json")
	settings.declare(cmd.Flags())
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		var found findings
		err := readEnvironment(cmd.Flags(), func(flag string) bool { return hasVariable(flag) && flag != "format" })
		if err == nil {
			err = settings.check()
		}
		if err != nil {
			found.problem("settings", err.Error(), "Correct that, and run doctor again: the rest was not examined.")
		} else {
			found = examine(cmd.Context(), &settings)
		}
		problems, out := found.count(statusProblem), &remote{stdout: cmd.OutOrStdout()}
		return problemsIf(problems > 0, out.result(output, map[string]any{"ok": problems == 0, "findings": found}, func() string {
			return fmt.Sprintf("%s\n%s, %s.\n", found.text(), render.Count(problems, "problem"), render.Count(found.count(statusWarning), "warning"))
		}))
	}
	return cmd
}

// examine runs the examinations side by side, so that stores that do not answer are waited for only once.
func examine(ctx context.Context, settings *serveSettings) findings {
	ctx, cancel := context.WithTimeout(ctx, doctorPatience)
	defer cancel()
	var keys findings
	keys.examineKeys(settings) // It reads the master keys into the settings, for the others.
	examinations := []func(*findings, context.Context, *serveSettings){
		(*findings).examineDataDir, (*findings).examinePorts, (*findings).examineCertificates, (*findings).examineRecord,
		(*findings).examineStandby, (*findings).examineNeo4j, (*findings).examineOpenSearch, (*findings).examineKafka, (*findings).examineProvider,
	}
	results := make([]findings, len(examinations))
	var running sync.WaitGroup
	for i, examination := range examinations {
		running.Go(func() { examination(&results[i], ctx, settings) })
	}
	running.Wait()
	return append(slices.Concat(results...), keys...)
}

const (
	statusOK      = "ok"
	statusWarning = "warning" // The server works, but may not go on to.
	statusProblem = "problem" // The server does not start, lacks a part, or can lose or expose data.
)

type finding struct {
	Check   string `json:"check"`
	Status  string `json:"status"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

type findings []finding

func (f *findings) ok(check, message string) { *f = append(*f, finding{check, statusOK, message, ""}) }

func (f *findings) warn(check, message, remedy string) {
	*f = append(*f, finding{check, statusWarning, message, remedy})
}

func (f *findings) problem(check, message, remedy string) {
	*f = append(*f, finding{check, statusProblem, message, remedy})
}

func (f *findings) count(status string) int {
	return lo.CountBy(*f, func(found finding) bool { return found.Status == status })
}

func (f *findings) text() string {
	var rows [][]string
	for _, found := range *f {
		rows = append(rows, []string{found.Status, found.Check, strings.Join(strings.Fields(found.Message), " ")})
		if found.Remedy != "" {
			rows = append(rows, []string{"", "", found.Remedy})
		}
	}
	return render.Table(rows)
}
