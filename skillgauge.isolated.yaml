# The example with `isolateErrors` on. All else is as in skillgauge.yaml, so that the two can be compared.
model:
  name: SmolLM2-1.7B-Instruct
  baseUrl: http://127.0.0.1:8089/v1
  params: { temperature: 0, max_tokens: 256 }
  concurrency: 1
  timeout: 900
recordings: fixtures/recordings/isolated
reports: reports/isolated
execute: [read, write]
fixtures: fixtures/workspace
fuzz: { execute: [write] }
agent:
  system: You are an office assistant. Today is Monday, 2027-01-04.
  maxCalls: 4
  isolateErrors: true
faults: { trials: 30 }
gates:
  routing: { min: 0.6 }
  pass: { min: 0.55 }
