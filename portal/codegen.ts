import type { CodegenConfig } from "@graphql-codegen/cli";

export default {
  schema: ["../schema.graphqls", "../graph/*.graphqls"],
  documents: "src/**/*.graphql",
  generates: {
    "src/api/generated.ts": {
      plugins: ["typescript-operations", "typed-document-node"],
      config: {
        documentMode: "string", // So that no page needs a GraphQL parser.
        useTypeImports: true,
        strictScalars: true,
        scalars: { ID: "string", Time: "string", Long: "number" },
      },
    },
  },
} satisfies CodegenConfig;
