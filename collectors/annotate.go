package collectors

import "context"

// Annotator is a [Source] that can show its own users what the catalog knows. It is the one exception to a source only
// being read, and is off unless whoever opened the source asked for it.
type Annotator interface {
	// Annotates reports whether it was asked to.
	Annotates() bool
	// Annotate brings up to date what it has written beside those datasets of its last listing that are wanted.
	Annotate(ctx context.Context, job Annotation) error
}

// Annotation is what an [Annotator] works with.
type Annotation struct {
	Advisor
	// Source is the annotator's own name in the catalog.
	Source string
	// Wants reports whether a dataset passes the filters.
	Wants func(name string) bool
	// Done takes each dataset that was written to, or that could not be, from one goroutine.
	Done func(name string, err error)
}

// Advisor is a [Catalog] that says what it knows of datasets.
type Advisor interface {
	// Advice returns one for each dataset, in order. It is empty for one that the catalog lacks.
	Advice(ctx context.Context, datasets []Ref) ([]Advice, error)
}

// Ref is a dataset's name in any source.
type Ref struct{ Source, Name string }

// Advice is what the readers of a dataset should know.
type Advice struct {
	Description string
	// Columns has those with a description, and nothing else of them.
	Columns  []Column
	Warnings []Warning
}

// Warning is a sentence in plain text, with its DatasetWarningKind of the API.
type Warning struct{ Kind, Message string }

// annotate runs after all of a pass is stored, so that the advice covers what the pass has brought.
func (p *pass) annotate(source Source, into Catalog) error {
	annotator, ok := source.(Annotator)
	if !ok || !annotator.Annotates() || p.options.DryRun {
		return nil
	}
	advisor, ok := into.(Advisor)
	if !ok {
		p.summary.warn("nothing was written back, as that takes a pass that is stored at once")
		return nil
	}
	return annotator.Annotate(p.ctx, Annotation{
		Advisor: advisor, Source: p.options.Source, Wants: p.filter.admits,
		Done: func(name string, err error) {
			if err != nil {
				p.summary.fail(name, "write back: "+err.Error())
			} else {
				p.summary.Annotated++
			}
		},
	})
}
