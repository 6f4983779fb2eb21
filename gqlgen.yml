schema:
  - schema.graphqls
  - graph/*.graphqls

exec:
  package: graph
  layout: single-file
  filename: graph/generated.go

model:
  package: model
  filename: graph/model/generated.go

skip_mod_tidy: true
skip_validation: true
omit_complexity: true # Package graph/limits prices operations.
omit_root_models: true
omit_gqlgen_version_in_file_notice: true

directives:
  requires: { skip_runtime: true } # Package graph/guard enforces it, and denies a root field that lacks it.

# Entities and connections. Inputs and payloads that are not bound below are generated.
autobind:
  - github.com/headwater-catalog/headwater/loaders

models:
  ID: { model: github.com/99designs/gqlgen/graphql.ID }
  Int: { model: github.com/99designs/gqlgen/graphql.Int }
  Long: { model: github.com/99designs/gqlgen/graphql.Int64 }
  Time: { model: github.com/headwater-catalog/headwater/graph/scalar.Time }
  String:
    model:
      - github.com/99designs/gqlgen/graphql.String
      - github.com/headwater-catalog/headwater/internal/catalog.Platform
      - github.com/headwater-catalog/headwater/internal/discovery.FacetField
      - github.com/headwater-catalog/headwater/internal/lineage.GapCode

  Classification: &node { fields: { id: { fieldName: NodeID } } }
  Column: *node
  Dataset: *node
  LineageEdge: *node
  Owner: *node
  Source: *node
  Statement: *node
  Task: *node
  Run: { fields: { id: { fieldName: NodeID }, runId: { fieldName: ExternalID }, error: { fieldName: Failure } } }

  Database: { model: github.com/headwater-catalog/headwater/internal/browse.Database }
  DatasetAlias: { model: github.com/headwater-catalog/headwater/internal/catalog.DatasetRef }
  Facet: { model: github.com/headwater-catalog/headwater/internal/discovery.Facet }
  FacetValue: { model: github.com/headwater-catalog/headwater/internal/discovery.FacetValue }
  Lifecycle: { model: github.com/headwater-catalog/headwater/internal/governance.Lifecycle }
  NeighborFilter: { model: github.com/headwater-catalog/headwater/internal/lineage.NeighborFilter }
  PartitionAge: { model: github.com/headwater-catalog/headwater/internal/usage.PartitionAge }
  Period: { model: github.com/headwater-catalog/headwater/internal/usage.Period }
  PeriodInput: { model: github.com/headwater-catalog/headwater/internal/usage.Period }
  SearchFilter: { model: github.com/headwater-catalog/headwater/internal/discovery.Filter }
  TaskFilter: { model: github.com/headwater-catalog/headwater/internal/browse.TaskFilter }

  CollectInput: { model: github.com/headwater-catalog/headwater/collectors.Batch }
  CollectPayload: { model: github.com/headwater-catalog/headwater/collectors.Receipt }
  CollectedChangeInput: { model: github.com/headwater-catalog/headwater/collectors.Change }
  CollectedColumnInput: { model: github.com/headwater-catalog/headwater/collectors.Column }
  CollectedDatasetInput: { model: github.com/headwater-catalog/headwater/collectors.Dataset }
  CollectedOwnerInput: { model: github.com/headwater-catalog/headwater/collectors.Owner }
  CollectionFailure: { model: github.com/headwater-catalog/headwater/collectors.Failure }
  DefinitionInput: { model: github.com/headwater-catalog/headwater/collectors.Definition }
  FingerprintInput: { model: github.com/headwater-catalog/headwater/collectors.Fingerprint }
  KeyInput: { model: github.com/headwater-catalog/headwater/collectors.Key }
  KeyKind: { model: github.com/headwater-catalog/headwater/collectors.KeyKind }
  PartitionInput: { model: github.com/headwater-catalog/headwater/collectors.Partition }
  PartitionRangeInput: { model: github.com/headwater-catalog/headwater/collectors.PartitionRange }

  Badge: { model: github.com/headwater-catalog/headwater/internal/bi.Badge }
  CollectedQueryInput: { model: github.com/headwater-catalog/headwater/collectors.Query }
  DatasetWarningKind: { model: github.com/headwater-catalog/headwater/internal/bi.WarningKind }
  QueryBindingInput: { model: github.com/headwater-catalog/headwater/collectors.Binding }
  TableInput: { model: github.com/headwater-catalog/headwater/internal/bi.Table }

  ColumnChangeKind: { model: github.com/headwater-catalog/headwater/internal/schemadiff.Kind }
  ColumnEdgeKind: { model: github.com/headwater-catalog/headwater/internal/catalog.ColumnEdgeKind }
  CopyState: { model: github.com/headwater-catalog/headwater/internal/projector.State }
  DetectionBasis: { model: github.com/headwater-catalog/headwater/internal/governance/detect.Basis }
  Detector: { model: github.com/headwater-catalog/headwater/internal/governance/detect.Detector }
  Direction: { model: github.com/headwater-catalog/headwater/internal/lineage.Direction }
  EdgeOrigin: { model: github.com/headwater-catalog/headwater/internal/catalog.EdgeOrigin }
  Effect: { model: github.com/headwater-catalog/headwater/internal/lineage.Effect }
  Fault: { model: github.com/headwater-catalog/headwater/internal/projector.Fault }
  LabelOrigin: { model: github.com/headwater-catalog/headwater/internal/governance.Origin }
  LabelRulingKind: { model: github.com/headwater-catalog/headwater/internal/governance.RulingKind }
  MatchField: { model: github.com/headwater-catalog/headwater/internal/discovery.MatchField }
  OwnerKind: { model: github.com/headwater-catalog/headwater/internal/governance.OwnerKind }
  OwnerRole: { model: github.com/headwater-catalog/headwater/internal/governance.Role }
  OwnershipOrigin: { model: github.com/headwater-catalog/headwater/internal/governance.Origin }
  Presence: { model: github.com/headwater-catalog/headwater/internal/catalog.Presence }
  RunState: { model: github.com/headwater-catalog/headwater/internal/catalog.RunState }
  Severity: { model: github.com/headwater-catalog/headwater/internal/catalog.Severity }
  SqlDialect: { model: github.com/headwater-catalog/headwater/loaders.Dialect }
  TaskKind: { model: github.com/headwater-catalog/headwater/internal/catalog.TaskKind }
  Witness: { model: github.com/headwater-catalog/headwater/internal/catalog.Witness }
  DatasetKind:
    model: [github.com/headwater-catalog/headwater/internal/catalog.DatasetKind, github.com/99designs/gqlgen/graphql.String]
  LifecycleStage:
    model: [github.com/headwater-catalog/headwater/internal/governance.Stage, github.com/99designs/gqlgen/graphql.String]
  SecurityLevel:
    model: [github.com/headwater-catalog/headwater/internal/governance.Level, github.com/99designs/gqlgen/graphql.String]

  AlertKind: { model: github.com/headwater-catalog/headwater/internal/audit/alert.Kind }
  AuditChannel: { model: github.com/headwater-catalog/headwater/internal/audit.Channel }
  AuditFault: { model: github.com/headwater-catalog/headwater/internal/audit/chain.Fault }
  AuditFaultKind: { model: github.com/headwater-catalog/headwater/internal/audit/chain.FaultKind }
  AuditKind: { model: github.com/headwater-catalog/headwater/internal/audit.Kind }
  AuditOutcome: { model: github.com/headwater-catalog/headwater/internal/audit.Outcome }
  AuditVerification: { model: github.com/headwater-catalog/headwater/internal/audit/chain.Verification }
  ReportFile: { model: github.com/headwater-catalog/headwater/internal/reportfile.File }
  ReportFormat: { model: github.com/headwater-catalog/headwater/internal/reportfile.Format }
  SecurityReportLevel: { model: github.com/headwater-catalog/headwater/internal/audit/securityreport.LevelCount }
  SecurityReportSeries: { model: github.com/headwater-catalog/headwater/internal/audit/securityreport.Series }
  SecurityTopic: { model: github.com/headwater-catalog/headwater/internal/audit/securityreport.Topic }

  Schedule: { fields: { id: { fieldName: NodeID }, lastFullPassAt: { fieldName: LastFullAt } } }
  ScheduleRun: { fields: { id: { fieldName: NodeID }, error: { fieldName: Failure } } }
  Address: &address { model: github.com/headwater-catalog/headwater/internal/schedule/address.Address }
  AddressInput: *address
  AddressForm: { model: github.com/headwater-catalog/headwater/internal/schedule/address.Via }
  ConnectionUse: { model: github.com/headwater-catalog/headwater/internal/connection.Use }
  SourceLink: { model: github.com/headwater-catalog/headwater/internal/connection.Connection }
  AttemptFailure: { model: github.com/headwater-catalog/headwater/internal/schedule.Failure }
  LogSettings: &logs { model: github.com/headwater-catalog/headwater/internal/schedule.LogSettings }
  LogSettingsInput: *logs
  PassChange: { model: github.com/headwater-catalog/headwater/internal/schedule.Change }
  PassChangeKind: { model: github.com/headwater-catalog/headwater/internal/schedule.ChangeKind }
  PassProblem: { model: github.com/headwater-catalog/headwater/internal/schedule.Problem }
  PassSummary: { model: github.com/headwater-catalog/headwater/internal/schedule.Summary }
  ScheduleRunState: { model: github.com/headwater-catalog/headwater/internal/schedule.State }
  ScheduleTrigger: { model: github.com/headwater-catalog/headwater/internal/schedule.Trigger }

  DatasetUse: { model: github.com/headwater-catalog/headwater/internal/asset/value.Use }
  Domain: { model: github.com/headwater-catalog/headwater/internal/asset/estate.Domain }
  DomainInput: { model: github.com/headwater-catalog/headwater/internal/asset/estate.Domain }
  DomainPlace: { model: github.com/headwater-catalog/headwater/internal/asset/estate.Place }
  DomainPlaceInput: { model: github.com/headwater-catalog/headwater/internal/asset/estate.Place }
  Doubt: { model: github.com/headwater-catalog/headwater/internal/asset/estate.Doubt }
  FreedDay: { model: github.com/headwater-catalog/headwater/internal/asset/value.FreedDay }
  Importance: { model: github.com/headwater-catalog/headwater/internal/asset/estate.Importance }
  LegalHold:
    model: github.com/headwater-catalog/headwater/internal/asset/retention.Hold
    fields: { setBy: { fieldName: Author } }
  RetentionChoice: { model: github.com/headwater-catalog/headwater/internal/asset/retention.Choice }
  RetentionDecision:
    model: github.com/headwater-catalog/headwater/internal/asset/retention.Decision
    fields: { setBy: { fieldName: Author } }
  RetentionLimits: { model: github.com/headwater-catalog/headwater/internal/asset/retention.Limits }
  RetentionVerdict: { model: github.com/headwater-catalog/headwater/internal/asset/retention.Verdict }
  StorageDay: { model: github.com/headwater-catalog/headwater/internal/asset/value.StorageDay }
  StorageGrouping: { model: github.com/headwater-catalog/headwater/internal/asset/value.Grouping }
  StorageTotals: { model: github.com/headwater-catalog/headwater/internal/asset/value.Totals }
  ValueFilter: { model: github.com/headwater-catalog/headwater/internal/asset/value.Filter }
  ValueOrder: { model: github.com/headwater-catalog/headwater/internal/asset/value.Order }
  ValuePartKind: { model: github.com/headwater-catalog/headwater/internal/asset/value.PartKind }
  ValueSettings: { model: github.com/headwater-catalog/headwater/internal/asset/estate.Settings }
  ValueBand:
    model: [github.com/headwater-catalog/headwater/internal/asset/value.Band, github.com/99designs/gqlgen/graphql.String]
  Reorganisation: *node
  ImportOwnersPayload: { model: github.com/headwater-catalog/headwater/internal/asset/ownership.Import }
  ImportedOwner: { model: github.com/headwater-catalog/headwater/internal/asset/ownership.ImportedOwner }
  OwnerDifference: { model: github.com/headwater-catalog/headwater/internal/asset/ownership.Difference }
  OwnerEvidenceKind: { model: github.com/headwater-catalog/headwater/internal/asset/ownership.EvidenceKind }
  OwnershipGap: { model: github.com/headwater-catalog/headwater/internal/asset/ownership.Gap }
  ReorganisationKind: { model: github.com/headwater-catalog/headwater/internal/asset/reorg.Kind }
  ReorganisationStep: { model: github.com/headwater-catalog/headwater/internal/asset/reorg.Step }
  ReorganisationState: { model: github.com/headwater-catalog/headwater/internal/asset/reorg.State }
  Transfer: { model: github.com/headwater-catalog/headwater/internal/asset/reorg.Transfer }

  ChangeVerdict: { model: github.com/headwater-catalog/headwater/internal/changecheck.Verdict }
  ProposedChangeKind: { model: github.com/headwater-catalog/headwater/internal/changecheck.Kind }
  ProposedFileRole: { model: github.com/headwater-catalog/headwater/internal/changecheck.Role }

  QualityRun: { fields: { id: { fieldName: NodeID }, error: { fieldName: Failure } } }
  ColumnProfile: { model: github.com/headwater-catalog/headwater/internal/quality/scan.ColumnProfile }
  DatasetProfile: { model: github.com/headwater-catalog/headwater/internal/quality/rules.Profile }
  QualityRuleChangeKind: { model: github.com/headwater-catalog/headwater/internal/quality/rules.ChangeKind }
  QualityRuleSuggestion: { model: github.com/headwater-catalog/headwater/internal/quality/rules.Suggestion }
  QualityRunCause: { model: github.com/headwater-catalog/headwater/internal/quality/rules.Cause }
  QualityRunState: { model: github.com/headwater-catalog/headwater/internal/quality/rules.State }
  QualityWork: { model: github.com/headwater-catalog/headwater/internal/quality/rules.Work }

  CleanUpPlan: *node
  CleanUpCandidateKind: { model: github.com/headwater-catalog/headwater/internal/asset/cleanup.CandidateKind }
  CleanUpItemState: { model: github.com/headwater-catalog/headwater/internal/asset/cleanup.ItemState }
  CleanUpObstacle: { model: github.com/headwater-catalog/headwater/internal/asset/cleanup.Obstacle }
  CleanUpObstacleKind: { model: github.com/headwater-catalog/headwater/internal/asset/cleanup.ObstacleKind }
  CleanUpState: { model: github.com/headwater-catalog/headwater/internal/asset/cleanup.State }

  ChangeEventField: { model: github.com/headwater-catalog/headwater/internal/changefeed.Field }
  ChangeEventKind: { model: github.com/headwater-catalog/headwater/internal/changefeed.Kind }
  ChangeEventOrder: { model: github.com/headwater-catalog/headwater/internal/changefeed.Order }
  WebhookOptions: { model: github.com/headwater-catalog/headwater/internal/changefeed/webhook.Options }
  WebhookState: { model: github.com/headwater-catalog/headwater/internal/changefeed/webhook.State }

  Incident: *node
  QualityFixKind: { model: github.com/headwater-catalog/headwater/internal/quality/qualityreport.FixKind }
  QualityRule: *node
  QualityDimension: { model: github.com/headwater-catalog/headwater/internal/quality.Dimension }
  QualityRuleKind: { model: github.com/headwater-catalog/headwater/internal/quality.Kind }
  QualityRuleOrigin: { model: github.com/headwater-catalog/headwater/internal/quality.Origin }
  QualitySeverity: { model: github.com/headwater-catalog/headwater/internal/quality.Severity }
  QualityVerdict: { model: github.com/headwater-catalog/headwater/internal/quality.Verdict }

  AssessmentState: { model: github.com/headwater-catalog/headwater/internal/maturity.AssessmentState }
  AttestationState: { model: github.com/headwater-catalog/headwater/internal/maturity.AttestationState }
  ControlState: { model: github.com/headwater-catalog/headwater/internal/maturity.ControlState }
  LoadMaturityFrameworkPayload: { model: github.com/headwater-catalog/headwater/internal/maturity.Loading }
  MaturityControl: { model: github.com/headwater-catalog/headwater/internal/maturity/framework.Control }
  MaturityDay: { model: github.com/headwater-catalog/headwater/internal/maturity.Day }
  MaturityDomain: { model: github.com/headwater-catalog/headwater/internal/maturity/framework.Domain }
  MaturityFramework: { model: github.com/headwater-catalog/headwater/internal/maturity.Framework }
  MaturityLevel: { model: github.com/headwater-catalog/headwater/internal/maturity/framework.Level }
  MaturityMeasure: { model: github.com/headwater-catalog/headwater/internal/maturity/measure.Measure }
  MaturityReading: { model: github.com/headwater-catalog/headwater/internal/maturity.Reading }
  MaturityText: { model: github.com/headwater-catalog/headwater/internal/maturity/framework.Text }
  ApplyStandardsPayload: { model: github.com/headwater-catalog/headwater/internal/standards.Applied }
  ImportGlossaryPayload: { model: github.com/headwater-catalog/headwater/internal/standards/glossary.Import }
  LayerRequirement: { model: github.com/headwater-catalog/headwater/internal/standards.Requirement }
  LayerSelector: &selector { model: github.com/headwater-catalog/headwater/internal/asset/ownership.Selector }
  LayerSelectorInput: *selector
  StandardsCheck: { model: github.com/headwater-catalog/headwater/internal/standards.Check }
  StandardsDifference: { model: github.com/headwater-catalog/headwater/internal/standards.Difference }
  ViolationDay: { model: github.com/headwater-catalog/headwater/internal/standards.Day }
  ViolationGrouping: { model: github.com/headwater-catalog/headwater/internal/standards.Grouping }
  ViolationKind: { model: github.com/headwater-catalog/headwater/internal/standards.Kind }
  ViolationSeverity: { model: github.com/headwater-catalog/headwater/internal/standards.Severity }
  Waiver:
    model: github.com/headwater-catalog/headwater/internal/standards.Waiver
    fields: { setBy: { fieldName: Author }, setAt: { fieldName: At } }
  GlossaryTerm: *node
  GlossaryTermInput:
    fields: { definition: { omittable: true }, synonyms: { omittable: true }, parent: { omittable: true }, steward: { omittable: true } }

  Permission: { model: github.com/headwater-catalog/headwater/internal/auth.Permission }
  Role: { model: github.com/headwater-catalog/headwater/internal/auth.Role }
  TokenKind: { model: github.com/headwater-catalog/headwater/internal/auth.TokenKind }
  UserKind: { model: github.com/headwater-catalog/headwater/internal/auth.UserKind }

  Generalization: { model: github.com/headwater-catalog/headwater/internal/security/masking/mask.Generalization }
  KeyPurpose: { model: github.com/headwater-catalog/headwater/internal/security/masking.Purpose }
  MaskedOutputKind: { model: github.com/headwater-catalog/headwater/internal/security/masking.OutputKind }
  MaskedOutputState: { model: github.com/headwater-catalog/headwater/internal/security/masking.State }
  MaskingKey: { model: github.com/headwater-catalog/headwater/internal/security/masking.KeyInfo }
  MaskingMethod: { model: github.com/headwater-catalog/headwater/internal/security/masking/mask.Method }
  MaskingReason: { model: github.com/headwater-catalog/headwater/internal/security/masking.Reason }
  RowAudience: { model: github.com/headwater-catalog/headwater/internal/security/masking.Audience }

  AccessApprover: { model: github.com/headwater-catalog/headwater/internal/security/access.Approver }
  AccessGrantKind: { model: github.com/headwater-catalog/headwater/internal/security/grant.Kind }
  AccessGrantScope: { model: github.com/headwater-catalog/headwater/internal/security/grant.Scope }
  AccessListing: { fields: { error: { fieldName: Failure } } }
  AccessPolicy: &accessPolicy { model: github.com/headwater-catalog/headwater/internal/security/access.Policy }
  AccessPolicyInput: *accessPolicy
  AccessReach: { model: github.com/headwater-catalog/headwater/internal/security/breakage.Reach }
  AccessRequest: { fields: { error: { fieldName: Failure } } }
  AccessStanding: { model: github.com/headwater-catalog/headwater/internal/security/access.Standing }
  AccessState: { model: github.com/headwater-catalog/headwater/internal/security/access.State }

  # Where null differs from a field that is left out.
  ClassificationInput:
    fields: { description: &omittable { omittable: true }, parent: *omittable, detector: *omittable, namePattern: *omittable, valuePattern: *omittable }
  DatasetInput: { fields: { description: *omittable, tags: *omittable } }
  ColumnInput: { fields: { type: *omittable, description: *omittable, partitionKey: *omittable } }
  OwnerInput: { fields: { displayName: *omittable, email: *omittable, parent: *omittable, leftAt: *omittable } }
  SetDescriptionInput: { fields: { description: *omittable } }
  SetLifecycleInput: { fields: { stage: *omittable, retentionDays: *omittable } }
