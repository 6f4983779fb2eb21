package masking

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/security/masking/keyring"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
)

// Request asks for a dataset's rows, masked for the caller.
type Request struct {
	Dataset catalog.DatasetID
	Columns []string // By default, all that the source has.
	Limit   int64    // Zero is all rows.
	HashKey int      // The version of the hashing key. Zero is the latest.
	Pick    *Pick    // By default, any rows.
}

// Approval is what a user's approved access covers of one dataset.
type Approval struct {
	Whole   bool
	Columns []string // By key.
}

func (a Approval) covers(key string) bool { return a.Whole || slices.Contains(a.Columns, key) }

// reader is whoever gets rows. The zero value gets them as the policies mask them.
type reader struct {
	approval Approval
	// confined is set if nothing but the approval lets it in. One column must not then open all that have no label.
	confined bool
}

func (r reader) sees(c Column, key string) Column {
	switch covered := r.approval.covers(key); {
	case c.Reason == UnknownColumn: // Nobody knew of it when they approved.
		return c
	case covered && !c.isClear():
		return c.with(inTheClear, Approved)
	case !covered && r.confined:
		return c.with(redacted, NotApproved)
	default:
		return c
	}
}

// admit decides whether the caller may have a dataset's rows at all. Reading the catalog gives no such right.
func (s *Service) admit(ctx context.Context, plan *Plan) (r reader, err error) {
	caller := auth.PrincipalOf(ctx)
	if r.approval, err = s.with.Store.Approved(ctx, caller.Tenant, caller.User.ID, plan.dataset.ID); err != nil {
		return r, err
	}
	switch target := plan.dataset.ID.String(); {
	case plan.Audience == Everyone || r.approval.Whole || caller.Permissions.Has(auth.Govern):
		return r, nil
	case len(r.approval.Columns) > 0:
		owns, err := s.with.Auth.Owns(ctx, target)
		r.confined = !owns
		return r, err
	default:
		return r, s.with.Auth.Authorize(ctx, auth.Action{Name: "reading rows without approved access", Needs: auth.Govern, Targets: []string{target}})
	}
}

// read runs use on what the caller may have of a dataset.
func (s *Service) read(ctx context.Context, request Request, use func(*stream) error) error {
	caller := auth.PrincipalOf(ctx)
	plan, err := s.settledPlan(ctx, caller.Tenant, request.Dataset)
	if err != nil {
		return err
	}
	reader, err := s.admit(ctx, plan)
	if err == nil && request.HashKey != 0 { // An earlier key may have been replaced because it leaked.
		err = s.with.Auth.Authorize(ctx, auth.Action{Name: "choosing a version of the hashing key", Needs: auth.Govern})
	}
	if err != nil {
		return err
	}
	release, err := s.reads.take(caller.User.ID)
	if err != nil {
		return err
	}
	defer release()
	return s.stream(ctx, caller.Tenant, plan, reader, request, use)
}

// stream is a read that is ready to start.
type stream struct {
	Selection

	plan    *Plan
	session Session
	masks   []mask.Func // Nil for a column in the clear.
	hashKey int         // Zero if nothing is hashed.
}

func (s *Service) stream(ctx context.Context, tenant catalog.Tenant, plan *Plan, r reader, request Request, use func(*stream) error) error {
	table, err := connection.TableOf(plan.dataset)
	if err != nil {
		return err
	}
	from, err := s.pick(ctx, plan, r, request.Pick)
	if err != nil {
		return err
	}
	session, err := s.open(ctx, tenant, plan.dataset.SourceID, connection.Read, table.Database)
	if err != nil {
		return err
	}
	defer session.Close()
	fields, err := session.Describe(ctx, table)
	if err != nil {
		return err
	}
	if fields, err = plan.choose(fields, request.Columns); err != nil {
		return err
	}
	columns := lo.Map(plan.columns(fields), func(c Column, _ int) Column { return r.sees(c, plan.key(c.Name)) })
	st := &stream{Selection: Selection{Table: table, Columns: columns, Limit: request.Limit, From: from}, plan: plan, session: session}
	if err := s.arm(ctx, tenant, st, request.HashKey); err != nil {
		return err
	}
	return use(st)
}

func (p *Plan) choose(fields []Field, names []string) ([]Field, error) {
	switch {
	case len(fields) == 0:
		return nil, catalog.Conflict("%q has no columns", p.dataset.Name)
	case len(names) == 0:
		return fields, nil
	}
	byKey := lo.KeyBy(fields, func(f Field) string { return p.key(f.Name) })
	return lo.MapErr(lo.UniqBy(names, p.key), func(name string, _ int) (Field, error) {
		field, found := byKey[p.key(name)]
		if !found {
			return field, catalog.NotFound("%q has no column %.80q in its source", p.dataset.Name, name)
		}
		return field, nil
	})
}

// arm gives each column its mask, and unwraps only the keys that those need.
func (s *Service) arm(ctx context.Context, tenant catalog.Tenant, st *stream, hashKey int) (err error) {
	uses := func(method mask.Method) bool {
		return slices.ContainsFunc(st.Columns, func(c Column) bool { return c.Mask.Method == method })
	}
	var hashing, encryption keyring.Key
	if uses(mask.Hash) {
		hashing, err = s.key(ctx, tenant, Hashing, hashKey)
	}
	if err == nil && uses(mask.Encrypt) {
		encryption, err = s.key(ctx, tenant, Encryption, 0)
	}
	if err != nil {
		return err
	}
	st.hashKey = hashing.Version
	st.masks = lo.Map(st.Columns, func(c Column, _ int) mask.Func {
		switch c.Mask.Method {
		case mask.Clear:
			return nil
		case mask.Hash:
			return c.Mask.Func(c.Kind, hashing.Hasher())
		case mask.Encrypt:
			return c.Mask.Func(c.Kind, encryption.Encrypter(origin(st.plan.dataset.ID, st.plan.key(c.Name))))
		default:
			return c.Mask.Func(c.Kind, nil)
		}
	})
	return nil
}

// each is the only way from a source's rows to anybody. It allocates nothing for a row.
func (st *stream) each(ctx context.Context, take RowFunc) error {
	row, made := make([][]byte, len(st.masks)), make([]byte, 0, 1024)
	return st.session.Read(ctx, st.Selection, func(cells [][]byte) error {
		made = made[:0]
		for i, apply := range st.masks {
			if row[i] = cells[i]; apply == nil || cells[i] == nil {
				continue
			}
			if longer := apply(made, cells[i]); longer == nil {
				row[i] = nil
			} else {
				row[i], made = longer[len(made):], longer
			}
		}
		return take(row)
	})
}

// event describes the stream for the audit log.
func (st *stream) event(kind audit.Kind, action string) audit.Event {
	event := audit.Event{Kind: kind, Action: action, Datasets: []catalog.DatasetID{st.plan.dataset.ID}}
	var masked, approved []string
	for _, c := range st.Columns {
		event.Columns = append(event.Columns, st.plan.key(c.Name))
		if c.Reason == Approved {
			approved = append(approved, c.Name)
		} else if !c.isClear() {
			masked = append(masked, c.Name)
		}
	}
	event.Details = lo.OmitByValues(map[string]string{"masked": strings.Join(masked, ", "), "unmasked": strings.Join(approved, ", ")}, []string{""})
	if st.hashKey != 0 {
		event.Details["hashKeyVersion"] = strconv.Itoa(st.hashKey)
	}
	return event
}
