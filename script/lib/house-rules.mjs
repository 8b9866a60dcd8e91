// The house rules of AGENTS.md that oxlint has no rule for.
import { basename } from "node:path"

const banMembers = (object, members, message, exemptFile) => ({
  create: (context) => ({
    MemberExpression(node) {
      if (basename(context.filename) === exemptFile) return
      if (node.object.name === object && members.includes(node.property.name)) context.report({ node, message })
    },
  }),
})

export default {
  meta: { name: "house" },
  rules: {
    "no-aliased-import": {
      create: (context) => ({
        ImportSpecifier(node) {
          if (node.imported.name !== node.local.name) context.report({ node, message: "Import it by its own name." })
        },
      }),
    },
    "no-barrel": {
      create: (context) => ({
        ExportAllDeclaration(node) {
          const self = `./${basename(context.filename).replace(/\.tsx?$/, "")}`
          if (node.source.value !== self) context.report({ node, message: "A module re-exports only itself." })
        },
        Program(node) {
          if (basename(context.filename) === "index.ts") context.report({ node, message: "Name the file for its job." })
        },
      }),
    },
    "no-loose-schema": banMembers("Schema", ["Any", "mutable", "mutableKey"], "Contracts are readonly and typed."),
    "no-provide": banMembers("Effect", ["provide", "provideService"], "A handler takes services from its layer."),
    "use-optional-helper": banMembers("Schema", ["optional", "optionalKey"], "Use `optional`.", "optional.ts"),
  },
}
