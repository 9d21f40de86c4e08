# The example. `npm start` replays it; `npm run record` serves the model and records what is missing.
model:
  name: SmolLM2-1.7B-Instruct
  baseUrl: http://127.0.0.1:8089/v1
  params: { temperature: 0, max_tokens: 256 }
  # A CPU serves one request at a time, and slowly.
  concurrency: 1
  timeout: 900
baseline: reports/baseline.json
# delete_file is left out, so the report shows what an unexercised skill looks like.
execute: [read, write]
fixtures: fixtures/workspace
# The writes reach only a scratch folder.
fuzz: { execute: [write] }
agent:
  system: You are an office assistant. Today is Monday, 2027-01-04.
  maxCalls: 4
# Fewer than the default, as this model is slow.
faults: { trials: 30 }
# Just under what this small model scores; see docs/measurements.md.
gates:
  routing: { min: 0.6 }
  pass: { min: 0.55 }
  fabrication: { max: 0.35, maxUnclear: 0.5 }
