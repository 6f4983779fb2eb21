import {
  type ASTNode,
  buildSchema,
  DangerousChangeType,
  findBreakingChanges,
  findDangerousChanges,
  getDirectiveValues,
  type GraphQLSchema,
  isInputObjectType,
  isObjectType,
  print,
} from "graphql";

/** Returns each way in which a request that was good under one schema may fail, or mean something else, under the next. */
export function findBreaks(releasedText: string, currentText: string): string[] {
  const [released, current] = [buildSchema(releasedText), buildSchema(currentText)];
  return [
    ...findBreakingChanges(released, current).map((change) => change.description),
    // Its other dangers are additions, such as of an enum's value, which clients are told to expect.
    ...findDangerousChanges(released, current)
      .filter((change) => change.type === DangerousChangeType.ARG_DEFAULT_VALUE_CHANGE)
      .map((change) => change.description),
    ...changedInputDefaults(released, current),
    ...narrowedRights(released, current),
  ];
}

/** graphql-js compares the defaults of arguments, but not those of input fields. */
function* changedInputDefaults(released: GraphQLSchema, current: GraphQLSchema): Generator<string> {
  const text = (value?: ASTNode) => (value ? print(value) : "none");
  for (const before of Object.values(released.getTypeMap()).filter(isInputObjectType)) {
    const after = current.getType(before.name);
    if (!isInputObjectType(after)) continue;
    for (const field of Object.values(before.getFields())) {
      const kept = after.getFields()[field.name];
      const [was, is] = [text(field.astNode?.defaultValue), text(kept?.astNode?.defaultValue)];
      if (kept && was !== is) yield `${before.name}.${field.name} changed its default from ${was} to ${is}.`;
    }
  }
}

interface Rule {
  permission: string;
  orOwnerOf?: string;
}

/** Returns the `@requires` of each type and field that has one, and undefined for the others. */
function rules(schema: GraphQLSchema): Map<string, Rule | undefined> {
  const requires = schema.getDirective("requires");
  const ruleOn = (node?: Parameters<typeof getDirectiveValues>[1] | null) =>
    requires && node ? (getDirectiveValues(requires, node) as Rule | undefined) : undefined;
  const found = new Map<string, Rule | undefined>();
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    found.set(type.name, [type.astNode, ...type.extensionASTNodes].map(ruleOn).find(Boolean));
    for (const field of Object.values(type.getFields())) found.set(`${type.name}.${field.name}`, ruleOn(field.astNode));
  }
  return found;
}

/** Permissions have no order, and a token's scopes may hold just one. So any other permission may lock a caller out. */
function* narrowedRights(released: GraphQLSchema, current: GraphQLSchema): Generator<string> {
  const before = rules(released);
  for (const [name, rule] of rules(current)) {
    if (!rule || !before.has(name)) continue;
    const was = before.get(name);
    if (was?.permission !== rule.permission) {
      yield `${name} needs ${rule.permission}, and needed ${was?.permission ?? "no permission"}.`;
    } else if (was.orOwnerOf && was.orOwnerOf !== rule.orOwnerOf) {
      yield `${name} is no longer open to the owners of ${was.orOwnerOf}.`;
    }
  }
}
