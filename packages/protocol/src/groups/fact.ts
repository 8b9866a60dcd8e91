import { Fact } from "@tenure/schema/fact"
import { Field } from "@tenure/schema/field"
import { optional } from "@tenure/schema/optional"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

const one = Schema.Struct({ id: Field.Name })

export const FactGroup = HttpApiGroup.make("fact").add(
  HttpApiEndpoint.get("list", "/api/fact", {
    query: { ...Fact.where, all: optional(Schema.Boolean) },
    success: Schema.Array(Fact.Listed),
  }).annotateMerge(
    describe("A project's facts, best first, or every project's. `all` adds the retired and forgotten."),
  ),
  HttpApiEndpoint.get("get", "/api/fact/show", { query: one.fields, success: Fact.Info }).annotateMerge(
    describe("One fact, with its evidence."),
  ),
  HttpApiEndpoint.post("add", "/api/fact", { payload: Fact.Addition, success: Fact.Info }).annotateMerge(
    describe("Adds a fact in the user's own words."),
  ),
  HttpApiEndpoint.post("fix", "/api/fact/fix", { payload: Fact.Call, success: Fact.Fix }).annotateMerge(
    describe("The text to append to a call's result, if it is a known failure. Nothing is stored."),
  ),
  HttpApiEndpoint.post("forget", "/api/fact/forget", { payload: one, success: Fact.Info }).annotateMerge(
    describe("Takes a fact out of use. No later session brings it back."),
  ),
  HttpApiEndpoint.post("restore", "/api/fact/restore", { payload: one, success: Fact.Info }).annotateMerge(
    describe("Puts a forgotten or retired fact back in use."),
  ),
)
