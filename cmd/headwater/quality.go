package main

import "github.com/spf13/cobra"

func newQualityCommand() *cobra.Command {
	return commandGroup("quality", "Check the quality of data, follow incidents, and report on both",
		newQualityRunCommand(),
		newQualityListCommand(),
		newFailingRowsCommand(),
		newQualityApplyCommand(),
		newQualityExportCommand(),
		newProfileCommand(),
		newAdoptCommand(),
		newIncidentsCommand(),
		newAcknowledgeIncidentCommand(),
		newQualityReportCommand(),
		newQualityImportCommand(),
	)
}
