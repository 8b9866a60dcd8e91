import { describe, expect, test } from "bun:test"
import { Splice } from "@tenure/rules/splice"
import { array, assert, constantFrom, oneof, property, string, tuple } from "fast-check"
import type { ToolCall } from "../src/call/tool-call"
import { Reading } from "../src/context/reading"
import { View } from "../src/context/view"

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join("\n")
const quiet = (count: number, name = "step") => lines(count, (at) => `${name} ${at} went as it usually does`)
const code = (at: number) => `    total_${at} = compute(${at}, "a value")`
const numbered = (from: number, to: number) => lines(to - from + 1, (at) => `${from + at}: ${code(from + at)}`)

const shell = (input: string, output: string): ToolCall.Info => ({ kind: "shell", name: "bash", input, output })
const read = (path: string, output: string, more = {}): ToolCall.Info => ({
  kind: "read",
  name: "read",
  input: JSON.stringify({ path, ...more }),
  output,
})
const edit: ToolCall.Info = { kind: "edit", name: "edit", input: '{"path":"a.py","newString":"x"}', output: "Done." }

/** The calls of one session, a step each, as the model is shown them. */
function shown(...calls: ToolCall.Info[]) {
  const view = View.make()
  return calls.map((call, step) => {
    const { cut } = View.trim(view, { ref: `r${step}`, step, gapChars: 0, call }, { pointers: true })
    return Splice.apply(call.output, cut?.splices ?? [])
  })
}

describe("a log", () => {
  test("loses colours and overwritten progress, and says how to get them", () => {
    const output = `${lines(12, (at) => `\u001b[1;32mbuilt\u001b[0m ${at}`)}\n10%\r50%\r100% done\n`
    expect(shown(shell("make", output))).toEqual([
      `${lines(12, (at) => `built ${at}`)}\n100% done\n[trimmed; tenure_recall r0]`,
    ])
  })

  test("loses passing tests, and keeps the failure and the summary exact", () => {
    const failure = `=================== FAILURES ===================\n${quiet(120, "local")}\nE   assert 1 == 2`
    const summary = "=========== 1 failed, 40 passed in 0.31s ==========="
    const [text] = shown(
      shell("pytest -v", `${lines(40, (at) => `t.py::test_error_${at} PASSED [ ${at}%]`)}\n${failure}\n${summary}\n`),
    )
    expect(text).toBe(`[40 lines of passing tests]\n${failure}\n${summary}\n[trimmed; tenure_recall r0]`)
  })

  test("loses the frames inside a library, but not the project's own", () => {
    const own = "    at total (/shop/src/cart.js:4:9)"
    const frames = lines(9, (at) => `    at f${at} (/shop/node_modules/lib/index.js:${at}:1)`)
    const [text] = shown(shell("npm test", `TypeError: no price\n${own}\n${frames}\n`))
    expect(text).toContain(
      `TypeError: no price\n${own}\n    at f0 (/shop/node_modules/lib/index.js:0:1)\n[7 library frames]\n    at f8`,
    )
  })

  test.each([
    "error: no disk",
    "ERROR: no route",
    "panic: nil map",
    "npm ERR! code 1",
    "Segmentation fault",
    "main.c:3: Fehler: »x« nicht deklariert",
    "Ошибка: файл не найден",
    "エラー: 見つかりません",
    "src/a.ts(1,2): error TS2304",
  ])("keeps %s in its quiet middle, with the lines around it", (trouble) => {
    const [text] = shown(shell("./build", `${quiet(300)}\n${trouble}\nbecause of this\n${quiet(300, "late")}`))
    expect(text).toContain(`step 299 went as it usually does\n${trouble}\nbecause of this\n`)
    expect(text).toContain("quiet lines left out]")
  })

  const frames = lines(8, (at) => `  File "shop/m${at}.py", line 3, in run\n    assert step_${at}()`)
  const traceback = `Traceback (most recent call last):\n${frames}\nKeyError: 'a'\n`

  test("that repeats a traceback points to its frames, and keeps the error's own words", () => {
    expect(shown(shell("python a.py", traceback), edit, shell("python b.py", traceback))[2]).toBe(
      "Traceback (most recent call last):\n[16 lines as above in `python a.py`]\nKeyError: 'a'\n[trimmed; tenure_recall r2]",
    )
  })

  test("shows a new traceback whole, even where it repeats itself", () => {
    expect(shown(shell("python a.py", traceback + traceback))).toEqual([traceback + traceback])
  })

  test("names the run that it repeats, where a command has run more than once", () => {
    const run = (output: string) => shell("python a.py", output)
    expect(shown(run(quiet(9)), edit, run(quiet(9, "other")), edit, run(quiet(9)))[4]).toContain(
      "[8 lines as above in run 1 of `python a.py`]",
    )
  })

  test("is not taken for one with the same messages about another file", () => {
    const lint = (path: string) =>
      shell(
        `lint ${path}`,
        lines(9, (at) => `${path}:${at + 1}: this line is too long`),
      )
    expect(shown(lint("a.py"), lint("b.py"))[1]).toBe(lint("b.py").output)
  })

  test("counts a line's repeats, but only under the line itself", () => {
    const echoes = lines(9, () => "Cloning the test database")
    const [short, long] = [`${echoes}\n`, `${quiet(99)}\n${echoes}\n${quiet(99, "late")}`]
    expect(shown(shell("make", short))[0]).toStartWith("Cloning the test database\n[the same line 8 more times]\n")
    expect(shown(shell("make", long))[0]).not.toContain("the same line")
  })
})

describe("a diff", () => {
  const signed = (sign: string, from: number, count: number) => lines(count, (at) => sign + code(from + at))
  const diff = (...hunk: string[]) =>
    shell("git diff", `--- a/a.py\n+++ b/a.py\n@@ -1,20 +1,20 @@\n${hunk.join("\n")}\n`)
  const content = signed("", 0, 40)

  test.each<[string, ToolCall.Info]>([
    ["what you wrote to a.py", { ...edit, kind: "write", input: JSON.stringify({ path: "a.py", content }) }],
    ["what you wrote", shell(`cat > a.py <<'EOF'\n${content}\nEOF`, "")],
    [
      "what you wrote",
      {
        ...edit,
        input: JSON.stringify({ patchText: `*** Add File: b.py\n+b\n*** Add File: a.py\n${signed("+", 0, 40)}` }),
      },
    ],
  ])("points to the added lines in %s", (label, call) => {
    expect(shown(call, diff(signed("+", 0, 40)))[1]).toContain(`+${code(0)}\n[39 added lines as above in ${label}]\n`)
  })

  test("never hides where one sign gives way to another", () => {
    expect(shown(shell("cat a.py", content), diff(signed(" ", 0, 20), signed("-", 20, 20)))[1]).toContain(
      ` ${code(0)}\n[19 unchanged lines as above in a.py]\n-${code(20)}\n[19 removed lines as above in a.py]\n`,
    )
    const [added, removed] = [diff(signed("+", 0, 40)), { ...diff(signed("-", 0, 40)), input: "git diff -R" }]
    expect(shown(added, removed)[1]).toContain(signed("-", 0, 40))
  })

  test("of a short change stays whole", () => {
    const short = diff(signed("+", 0, 7))
    expect(shown(shell("cat a.py", content), short)[1]).toBe(short.output)
  })
})

describe("line numbers", () => {
  test("from a host's read tool stay at both ends, on every tenth line and on definitions", () => {
    const output = numbered(1, 35).replace(code(14), "def total():")
    const kept = (at: number) => ([1, 10, 14, 20, 30, 35].includes(at) ? `${at}: ` : "")
    expect(shown(read("a.py", output))[0]).toBe(
      `${lines(35, (at) => kept(at + 1) + code(at + 1)).replace(code(14), "def total():")}\n[most line numbers left out] [trimmed; tenure_recall r0]`,
    )
  })

  test.each<[string, ToolCall.Info]>([
    ["the agent asked for them", shell("grep -n . a.py", numbered(1, 60))],
    ["the tool edits by number", { kind: "read", name: "open", input: "open a.py", output: numbered(1, 60) }],
    [
      "they may be a table's first column",
      read(
        "a.tsv",
        lines(60, (at) => `${1000 + at}\tname`),
      ),
    ],
  ])("all stay where %s", (_, call) => {
    expect(shown(call)).toEqual([call.output])
  })

  test("that a read left out are there when the agent asks for them", () => {
    expect(shown(read("b.py", numbered(1, 60)), shell("grep -n . b.py", numbered(1, 60)))[1]).toBe(numbered(1, 60))
  })
})

describe("file lines", () => {
  const long = lines(400, code)

  test.each([
    "cat a.py",
    "cd src && sed -n 1,400p a.py",
    "git -C x diff HEAD",
    "find . -name a.py | xargs cat",
    "make && tail -n 400 a.py",
    `python -c "print(open('a.py').read())"`,
    "echo 'unclosed",
  ])("that the agent has not seen stay exact, from %s", (command) => {
    expect(shown(shell(command, long))).toEqual([long])
  })

  test("keep their escape codes and their paths", () => {
    const output = lines(30, (at) => `packages/shop/src/\u001b[31mitem-${at}`)
    expect(shown(read("list.txt", output))).toEqual([output])
  })

  test("that are still in view give way to a pointer that says where", () => {
    const [, second] = shown(
      read("/shop/src/a.py", numbered(1, 60)),
      read("/shop/src/a.py", numbered(41, 70), { offset: 41 }),
    )
    expect(second).toBe(
      `${numbered(41, 41)}\n[19 lines as above in src/a.py, lines 42-60]\n${numbered(61, 70)}\n[trimmed; tenure_recall r1]`,
    )
  })

  test("lose a host's notice that is still in view, with both of its tags", () => {
    const noted = (path: string) => read(path, `${path}\n<system-reminder>\n${quiet(8)}\n</system-reminder>\n`)
    expect(shown(noted("a.py"), noted("b.py"))[1]).toBe(
      "b.py\n[the same system-reminder as in a.py]\n[trimmed; tenure_recall r1]",
    )
  })

  test("found in one file have its path written once", () => {
    const hits = `${lines(9, (at) => `shop/cart-2.py:${at * 3}:total`)}\nshop/tax.py:4:total`
    expect(shown(shell("grep -rn total shop", hits))[0]).toStartWith(
      `shop/cart-2.py:\n${lines(9, (at) => `${at * 3}:total`)}\nshop/tax.py:4:total\n`,
    )
  })

  test("keep the numbers that the agent asked for", () => {
    const withNumbers = lines(40, (at) => `${at + 1}\t${code(at)}`)
    expect(shown(shell("cat a.py", lines(40, code)), shell("nl -ba a.py", withNumbers))[1]).toBe(withNumbers)
  })

  test("found by a search have their folder written once", () => {
    const [text] = shown(
      shell(
        "grep -rn total .",
        lines(9, (at) => `./packages/shop/src/m${at}.py:3:total`),
      ),
    )
    expect(text).toStartWith("./packages/shop/src/\n m0.py:3:total\n m1.py:3:total\n")
  })
})

test("a long listing loses the owners and times that repeat, and keeps those that differ", () => {
  const entry = (name: string, owners = "ada  staff", time = "Oct  4  2024") =>
    `-rw-r--r--  1 ${owners}   782 ${time} ${name}`
  const others = [entry("new.py", undefined, "Nov 18 23:35"), entry("key.pem", "root wheel"), entry("z.py")]
  const [text] = shown(shell("ls -l", `${lines(12, (at) => entry(`m ${at}.py`))}\n${others.join("\n")}\n`))
  expect(text!.split("\n")).toEqual([
    "-rw-r--r-- 1 ada staff 782 Oct 4 2024 m 0.py",
    ...Array.from({ length: 11 }, (_, at) => `-rw-r--r-- 782 m ${at + 1}.py`),
    "-rw-r--r-- 782 Nov 18 23:35 new.py",
    "-rw-r--r-- 1 root wheel 782 Oct 4 2024 key.pem",
    "-rw-r--r-- 1 ada staff 782 Oct 4 2024 z.py",
    "[owners and times left out where they repeat the entry above] [trimmed; tenure_recall r0]",
  ])
})

describe("asking again", () => {
  const log = shell("./build", quiet(300))

  test("after a cut gives all of it", () => {
    expect(shown(log, log).map((text) => text === log.output)).toEqual([false, true])
    const file = read("a.py", numbered(1, 60))
    const [, second, third] = shown(file, file, file)
    expect(second).toContain("as above")
    expect(third).toBe(file.output)
  })

  test("for the lines behind a pointer gives them", () => {
    const file = read("a.py", numbered(1, 60))
    expect(shown(file, file, read("a.py", numbered(10, 40), { offset: 10 }))[2]).toBe(numbered(10, 40))
  })

  test("for other lines of a file is a new question", () => {
    const next = read("a.py", numbered(101, 160), { offset: 101 })
    const file = read("a.py", numbered(1, 60))
    expect(shown(file, file, next)[2]).toContain("[trimmed")
  })

  test("after an edit is a new question", () => {
    expect(shown(log, edit, log)[2]).toContain("left out")
    expect(shown(log, edit, shell("./build", quiet(300, "now")))[2]).toContain("left out")
  })
})

test("the user's answers, skills and recalled outputs are never cut", () => {
  for (const name of ["question", "skill", "tenure_recall"]) {
    const call: ToolCall.Info = { kind: "other", name, input: "{}", output: quiet(50) }
    expect(shown(shell("cat notes.md", call.output), call)[1]).toBe(call.output)
  }
})

test("a pointer's label holds no secret", () => {
  expect(Reading.of(shell("deploy --password pw-test-4471", "")).label).not.toContain("4471")
})

test("a long run of any one pattern is trimmed without a hang", () => {
  for (const unit of [
    "a",
    " ",
    "=",
    "a/",
    "\u001b[",
    "\r1%",
    "x.py:1:",
    "a.b-",
    "@@ -1\n+",
    "\n",
    "  at a\n",
    "the same line\n",
    "1 ",
  ])
    for (const command of ["./build", "cat a", "ls"]) {
      const call = shell(command, unit.repeat(Math.floor(200_000 / unit.length)))
      expect(shown(call, shell(`${command} b`, call.output))[1]!.length).toBeLessThanOrEqual(call.output.length)
    }
}, 120_000)

test("any output gets ordered splices that make it shorter and keep its errors", async () => {
  const piece = oneof(
    string({ unit: "binary", maxLength: 30 }),
    constantFrom(
      quiet(70),
      numbered(1, 9),
      "t ... ok",
      "\u001b[31m",
      "5%\r",
      "@@ -1 +1 @@",
      lines(9, (at) => `-rw-r--r-- 1 ada staff ${at} Oct  4  2024 a.py`),
      lines(20, (at) => `+${code(at)}`),
      lines(5, (at) => `src/shop/cart/a.py:${at}:total`),
      lines(5, () => "the same line, once again"),
      "=".repeat(70),
      "src/shop/cart/a.py",
      "  at x (node:fs:1)",
      "",
    ),
  )
  const output = array(tuple(piece, constantFrom("\n", "\r\n")), { maxLength: 25 }).map((parts) =>
    parts.flat().join(""),
  )
  const call = tuple(constantFrom("make", "cat a", "ls", "npm test"), output, output)
  await assert(
    property(array(call, { maxLength: 4 }), (calls) => {
      const view = View.make()
      calls.forEach(([command, before, after], step) => {
        const text = `${before}Error: disk ${step} is full\n${after}`
        const { cut } = View.trim(
          view,
          { ref: `r${step}`, step, gapChars: 0, call: shell(command, text) },
          { pointers: true },
        )
        const offsets = cut?.splices.flatMap(([from, to]) => [from, to]) ?? []
        const result = Splice.apply(text, cut?.splices ?? [])
        expect(offsets).toEqual(offsets.toSorted((left, right) => left - right))
        expect(result.length).toBeLessThanOrEqual(text.length)
        expect(result.isWellFormed()).toBe(true)
        expect(result).toContain(`Error: disk ${step} is full`)
      })
    }),
    { seed: 6, numRuns: 150 },
  )
})
