package resolvers

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/graph/model"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/schedule"
	"github.com/headwater-catalog/headwater/loaders"
)

func (q query) Schedules(ctx context.Context, source *string, first int, after *string) (*loaders.ScheduleConnection, error) {
	return q.load(ctx).SchedulePage(ctx, source, first, after)
}

func (q query) Schedule(ctx context.Context, id string) (*loaders.Schedule, error) {
	return loaders.ByID(ctx, id, q.load(ctx).Schedules)
}

func (q query) ScheduleOptions(ctx context.Context) (*model.ScheduleOptions, error) {
	policy := q.services.Schedules.Policy(tenant(ctx))
	return &model.ScheduleOptions{
		Kinds: lo.Map(q.services.Schedules.Kinds(), func(kind schedule.Kind, _ int) *model.CollectorKind {
			return &model.CollectorKind{Name: kind.Name, Schemes: kind.Schemes, ReadsFiles: kind.Files, ReadsLogs: kind.ReadsLogs}
		}),
		Variables: policy.Variables, SecretFolders: policy.SecretFolders, Hosts: policy.Hosts, DataFolders: policy.DataFolders,
		DatedTables: collectors.DatedTables,
	}, nil
}

func (m mutation) SetSchedule(ctx context.Context, input model.ScheduleInput) (*model.SchedulePayload, error) {
	settings := schedule.Settings{
		Kind:              input.Kind,
		Address:           *input.Address,
		Logs:              input.Logs,
		Filter:            schedule.Filter{Include: input.Include, Exclude: input.Exclude, Fold: lo.FromPtr(input.Fold)},
		MaxRemovedPercent: input.MaxRemovedPercent,
		Calendar:          schedule.Calendar{Cron: strings.TrimSpace(lo.FromPtr(input.Cron)), TimeZone: input.TimeZone},
		FullEvery:         duration(input.FullEveryHours, time.Hour),
		Timeout:           duration(input.TimeoutSeconds, time.Second),
		Retries:           input.Retries,
		RetryDelay:        duration(input.RetryDelaySeconds, time.Second),
	}
	options := schedule.SetOptions{Paused: input.Paused, OnlyNew: !input.Replace}
	id, err := m.services.Schedules.Set(ctx, tenant(ctx), input.Source, lo.FromPtr(input.Name), settings, options)
	if err != nil {
		return nil, err
	}
	return m.writtenSchedule(ctx, id)
}

// duration keeps a count that is far out of range from overflowing into it.
func duration(count int, unit time.Duration) time.Duration {
	return time.Duration(lo.Clamp(count, -1, math.MaxInt64/int(unit))) * unit
}

func (m mutation) PauseSchedule(ctx context.Context, input model.ScheduleTargetInput) (*model.SchedulePayload, error) {
	return m.setPaused(ctx, input, true)
}

func (m mutation) ResumeSchedule(ctx context.Context, input model.ScheduleTargetInput) (*model.SchedulePayload, error) {
	return m.setPaused(ctx, input, false)
}

func (m mutation) setPaused(ctx context.Context, input model.ScheduleTargetInput, paused bool) (*model.SchedulePayload, error) {
	id, err := parseID[catalog.ScheduleID](input.Schedule)
	if err != nil {
		return nil, err
	}
	if err := m.services.Schedules.SetPaused(ctx, tenant(ctx), id, paused); err != nil {
		return nil, err
	}
	return m.writtenSchedule(ctx, id)
}

func (m mutation) RemoveSchedule(ctx context.Context, input model.ScheduleTargetInput) (*model.RemovedPayload, error) {
	id, err := parseID[catalog.ScheduleID](input.Schedule)
	if err != nil {
		return nil, err
	}
	return &model.RemovedPayload{ID: id.String()}, m.services.Schedules.Remove(ctx, tenant(ctx), id)
}

func (m mutation) RunSchedule(ctx context.Context, input model.RunScheduleInput) (*model.ScheduleRunPayload, error) {
	id, err := parseID[catalog.ScheduleID](input.Schedule)
	if err != nil {
		return nil, err
	}
	request := schedule.Request{Full: input.Full, DryRun: input.DryRun, ConfirmedRemovals: input.ConfirmRemovals}
	run, err := m.services.Schedules.Start(ctx, tenant(ctx), id, request)
	if err != nil {
		return nil, err
	}
	return m.writtenScheduleRun(ctx, run)
}

func (m mutation) CancelScheduleRun(ctx context.Context, input model.CancelScheduleRunInput) (*model.ScheduleRunPayload, error) {
	id, err := parseID[catalog.ScheduleRunID](input.Run)
	if err != nil {
		return nil, err
	}
	if err := m.services.Schedules.Cancel(ctx, tenant(ctx), id); err != nil {
		return nil, err
	}
	return m.writtenScheduleRun(ctx, id)
}

func (m mutation) writtenSchedule(ctx context.Context, id catalog.ScheduleID) (*model.SchedulePayload, error) {
	loaded, err := written(ctx, m, id, m.load(ctx).Schedules)
	return &model.SchedulePayload{Schedule: loaded}, err
}

func (m mutation) writtenScheduleRun(ctx context.Context, id catalog.ScheduleRunID) (*model.ScheduleRunPayload, error) {
	loaded, err := written(ctx, m, id, m.load(ctx).ScheduleRuns)
	return &model.ScheduleRunPayload{Run: loaded}, err
}
