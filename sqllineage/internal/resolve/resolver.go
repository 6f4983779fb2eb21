// Package resolve binds the names in a script's statements and traces their
// columns, for every dialect.
//
// Binding builds a graph whose leaves are the columns of permanent tables. Each
// query block is bound once, however often it is read, and a copied column
// shares its source's node. Tracing then walks from each written column to the
// leaves. What cannot be proved is a node too, so it costs a diagnostic only
// when a walk reaches it.
package resolve

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/headwater-catalog/headwater/sqllineage/internal/slab"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// Schemas appends the columns that a permanent table has before the script runs. They are not changed.
type Schemas func(columns []*tree.ColumnDef, table string) (_ []*tree.ColumnDef, known bool)

// Setting is what a script's statements are resolved in.
type Setting struct {
	Dialect  *tree.Dialect
	Database tree.TableName
	Schemas  Schemas
	// Transient is what [TransientTables] says of the statements.
	Transient map[Definition]bool
	// Rerun is for a script that has run before. The public method of that name explains it.
	Rerun bool
}

// Script resolves statements in order, each seeing what those before it did. A
// result lasts until the next is asked for. So may a statement, unless [tree.Lasts].
func Script(statements iter.Seq[*tree.Statement], setting Setting) iter.Seq2[*tree.Statement, *Result] {
	return func(yield func(*tree.Statement, *Result) bool) {
		b := binders.Get().(*binder)
		b.namespace, b.schemas, b.transient = newNamespace(setting.Dialect, setting.Database), setting.Schemas, setting.Transient
		b.rerun = setting.Rerun
		for statement := range statements {
			if !yield(statement, b.resolve(statement)) {
				break
			}
		}
		b.release()
	}
}

// session is what one statement leaves for the next.
type session struct {
	namespace
	schemas   Schemas
	transient map[Definition]bool
	rerun     bool
	// datasets has the permanent tables met so far, as the script's DDL has left them.
	datasets map[string]*dataset
	// local has the tables that end with the script. They hide permanent ones.
	local     map[string]*table
	variables map[string]variable
	// droppedDatabases have only the tables that the script has created since.
	droppedDatabases []tree.TableName
	// number, outputs and walks count those so far, to tell the marks of one from those of earlier ones.
	number, outputs int
	walks           uint64
	memory
}

// memory is what a session takes from the last, empty.
type memory struct {
	// lasting holds the permanent tables, and scratch all else.
	lasting, scratch arena
	datasetSlab      slab.Of[dataset]
	tableSlab        slab.Of[table]
	found            []*tree.ColumnDef
	used, reached    []*dataset
	ends             []*node
	pending          []link
	result           Result
}

// binder resolves one statement at a time.
type binder struct {
	session
	binding
}

// binding is the state of one statement.
type binding struct {
	statement *tree.Statement
	// definesView is set while binding a permanent view, which reads tables by name and later.
	definesView bool
	views       map[*table]*relation
	viewDepth   int
	userValues  map[string]*userValue
	// writes wait for the end of the statement, all of whose parts see the tables as they were.
	writes []*write
	// picked is the query that the last [tree.Pick] bound.
	picked struct {
		query   *tree.Query
		columns []column
	}
	operands []*node
	work     int
}

// binders keeps the memory of those that are not in use.
var binders = sync.Pool{New: func() any {
	return &binder{session: session{datasets: map[string]*dataset{}, local: map[string]*table{}, variables: map[string]variable{}}}
}}

// mostKept is the most tables or statements that a binder may have met and still be worth keeping.
const mostKept = 64

func (b *binder) release() {
	if len(b.datasets) > mostKept || b.number > mostKept {
		return
	}
	clear(b.datasets)
	clear(b.local)
	clear(b.variables)
	b.lasting.reset()
	b.scratch.reset()
	b.datasetSlab.Reset()
	b.tableSlab.Reset()
	b.droppedDatabases, b.schemas, b.binding, b.number = nil, nil, binding{}, 0
	binders.Put(b)
}

// Limits of one statement. Without them, a few lines of * over * ask for any amount of memory.
const (
	maxColumns     = 20_000
	maxWork        = 10_000_000
	maxDiagnostics = 100
	// namesPerStep is how many comparisons of names cost about as much as one step of a walk.
	namesPerStep = 10
)

// pastLimit unwinds the binding of a statement. It never leaves this package.
type pastLimit string

func (b *binder) spend(work int) {
	if b.work += work; b.work > maxWork {
		panic(tooManySteps)
	}
}

var tooManySteps any = pastLimit(fmt.Sprintf("tracing its columns takes more than %d steps", maxWork))

func (b *binder) resolve(statement *tree.Statement) *Result {
	// Local tables and variables are all that can lead to what an earlier statement made.
	if len(b.local)+len(b.variables) == 0 {
		b.scratch.reset()
	} else {
		b.scratch = arena{}
	}
	b.number++
	b.binding, b.used = binding{statement: statement}, b.used[:0]
	r := &b.result
	*r = Result{Complete: true, Inputs: r.Inputs[:0], Outputs: r.Outputs[:0], References: r.References[:0], Changes: r.Changes[:0]}
	r.Paths = slices.Clip(statement.Paths)
	for _, diagnostic := range statement.Diagnostics {
		b.result.Complete = b.result.Complete && diagnostic.Code != tree.NotAnalyzed
		b.report(diagnostic)
	}
	b.bindWithinLimits()
	return b.finish()
}

func (b *binder) bindWithinLimits() {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case pastLimit:
			b.abandon(string(cause))
		default:
			panic(cause)
		}
	}()
	b.bind()
	b.flush()
	b.noteOperands()
	b.keepAssignments()
}

func (b *binder) abandon(cause string) {
	b.result = Result{Diagnostics: []tree.Diagnostic{*tree.TooLarge(b.statement.Start, cause)}}
	for _, d := range b.used {
		d.input, d.partial = false, true
	}
	// There is no telling which of them it would have used. Earlier statements have paid for what they hold.
	b.work = math.MinInt
	for _, t := range b.local {
		if t.view == nil {
			b.referenceSources(t.rows, b.doubt(t.columns))
			b.distrust(t)
		}
	}
}

func (b *binder) bind() {
	switch action := b.statement.Action.(type) {
	case tree.Body:
		b.send(b.body(use{}, action, context{}))
	case *tree.Truncate:
		b.truncate(action)
	case *tree.Exchange:
		b.exchange(action)
	case *tree.Create:
		b.create(action)
	case *tree.Alter:
		b.alter(action)
	case *tree.Constrain:
		if name := b.nameOf(action.Table).String(); b.local[name] == nil {
			b.addRules(name, []tree.Rule{{Kind: tree.Constraint}})
		}
	case *tree.Drop:
		b.drop(action)
	case *tree.DropDatabase:
		for _, database := range action.Databases {
			b.dropDatabase(b.database(database))
		}
	case *tree.Rename:
		b.rename(action.Moves)
	case *tree.Use:
		b.use(action)
	case *tree.Set:
		b.set(action)
	case *tree.Unread:
		b.unread(action)
	}
}
