export * as Vocabulary from "./vocabulary"

/**
 * The only words that a proposed fact may use outside its quoted commands. They can say how to build and test a
 * project, and cannot tell an agent to send, edit, delete, skip or ignore anything. So a model that was talked into repeating
 * an instruction, in whatever words, produces a fact that is thrown away.
 */
export const WORDS =
  `a an the this that it its they them which here there and or but if when unless until once then first before
after again instead otherwise because since so as with without in inside on at to from for of by via through
only both each plain is are be been must need has have can will use run work fail pass succeed start restart
build rebuild compile generate regenerate install reinstall set export activate load create prepare migrate seed
refresh sync link wait require provide find found miss missing expect exist unset stale old new fresh local
virtual wrong correct default offline test suite unit integration lint linter typecheck type check format
formatter command script task target option flag argument variable environment path folder directory file module
package dependency tool toolchain interpreter version project repository workspace root code source client
server service database schema migration fixture cache container port config configuration setting setup asset
binary library extension submodule import error connection name label dotted order up available apply execute
invoke call launch bring spin enable initialize initialise configure define specify select switch include depend
rely resolve ensure sure get produce contain live locate refuse rather than such also just still already always
now yet next finally beforehand ahead prior directly together either all any some other same own you your we
should may might would do does was were being built ran done where while what wrapper runner manager compiler
plugin feature tag profile stub binding artifact output step prerequisite proper right necessary ready reachable
global main sibling upstream vendor mode memory single repo monorepo`.split(/\s+/)

const KNOWN = new Set(WORDS)
/** Only with a capital, since in small letters most are commands. */
const NAMES = new Set(
  "Postgres PostgreSQL MySQL Redis Docker Compose Node TypeScript Prisma Java JDK JVM Maven Gradle Go Rust Cargo Python Ruby Makefile PATH DB CI".split(
    " ",
  ),
)

/** Also knows the regular forms of each word: `tests`, `generated`, `running`, `dependencies`. */
export function has(word: string): boolean {
  if (NAMES.has(word)) return true
  const lower = word.toLowerCase()
  const stem = lower.replace(/(?:ies|ied|es|s|ed|ing|ly)$/, "")
  return [lower, lower.replace(/s$/, ""), stem, `${stem}e`, `${stem}y`, stem.replace(/(.)\1$/, "$1")].some((form) =>
    KNOWN.has(form),
  )
}
