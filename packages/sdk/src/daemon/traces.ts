export * as Traces from "./traces"
import { Version } from "@tenure/client/link/version"
import { Layer, References } from "effect"
import { FetchHttpClient } from "effect/http"
import { OtlpSerialization, OtlpTracer } from "effect/observability"

/** Sends spans to an OTLP/HTTP collector. With none named, no span is even made. */
export function layer(collector: string | undefined): Layer.Layer<never> {
  if (!collector) return Layer.succeed(References.TracerEnabled, false)
  const url = `${collector.replace(/\/(v1\/traces\/?)?$/, "")}/v1/traces`
  return OtlpTracer.layer({ url, resource: { serviceName: "tenure", serviceVersion: Version.current } }).pipe(
    Layer.provide([OtlpSerialization.layerJson, FetchHttpClient.layer]),
  )
}
