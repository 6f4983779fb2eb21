package limits

import "github.com/99designs/gqlgen/graphql"

// outlook is the least that a part of an answer will take. They are no integers, which could overflow.
type outlook struct{ bytes, fees float64 }

// foresee returns what lies below Dataset.columns, or Column.dataset, in a table of this width. Those two lead back to each
// other, so each round multiplies the answer by the width, which is known before any of that work is done.
func foresee(operation *graphql.OperationContext, field graphql.CollectedField, width int) (total outlook) {
	object, back, times := "Column", "dataset", float64(width)
	if field.Name == "dataset" {
		object, back, times = "Dataset", "columns", 1
	}
	for _, below := range graphql.CollectFields(operation, field.Selections, []string{object, "Node"}) {
		if below.Name == typename { // Budget has counted it.
			continue
		}
		var deeper outlook
		if below.Name == back {
			deeper = foresee(operation, below, width)
		}
		total.bytes += times * (float64(fieldBytes+len(below.Alias)) + deeper.bytes)
		total.fees += times * (fee(below.Field) + deeper.fees)
	}
	return total
}

func isColumns(at *graphql.FieldContext) bool {
	return at.Object == "Dataset" && at.Field.Name == "columns"
}

// isForeseen reports whether these columns are a further round of others.
func isForeseen(columns *graphql.FieldContext) bool {
	above := columns.Parent
	return above.Object == "Column" && above.Field.Name == "dataset" && above.Parent.Index != nil && isColumns(above.Parent.Parent)
}
