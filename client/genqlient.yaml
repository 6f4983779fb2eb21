schema: [../schema.graphqls, ../graph/*.graphqls]
operations: "*.graphql"
generated: operations_gen.go
package: client
use_struct_references: false
bindings:
  Time: {type: time.Time}
  Long: {type: int64}
  CollectInput: {type: github.com/headwater-catalog/headwater/collectors.Batch}
