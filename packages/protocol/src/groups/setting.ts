import { Field } from "@tenure/schema/field"
import { optional } from "@tenure/schema/optional"
import { Setting } from "@tenure/schema/setting"
import { Schema } from "effect"
import { HttpApiEndpoint, HttpApiGroup } from "effect/http-api"
import { describe } from "../describe"

export const SettingGroup = HttpApiGroup.make("setting").add(
  HttpApiEndpoint.post("resolve", "/api/setting/resolve", {
    payload: Schema.Struct({ directory: optional(Field.Path), settings: optional(Field.Environment) }),
    success: Schema.Array(Setting.Info),
  }).annotateMerge(describe("Every setting as it stands in a directory, under a host's environment.")),
  HttpApiEndpoint.post("change", "/api/setting", { payload: Setting.Change, success: Setting.Info }).annotateMerge(
    describe("Sets or removes one setting, in force at once."),
  ),
)
