- skill: read_csv
  arguments: { path: data/sales.csv }
  result: { dataset: sales, rows: 9, columns: [date, region, amount] }
- skill: read_csv
  arguments: { path: data/missing.csv }
  error: NOT_FOUND
- skill: read_csv
  arguments: { path: ../sales.csv }
  error: FORBIDDEN
- skill: aggregate_by_month
  before:
    - &read { skill: read_csv, arguments: { path: data/sales.csv } }
  arguments: &amount { dataset: sales, column: amount }
  result:
    dataset: sales_by_month
    totals: { 2026-10: 410, 2026-11: 525, 2026-12: 690 }
- skill: aggregate_by_month
  before: [*read]
  arguments: { dataset: sales, column: region }
  error: NOT_NUMERIC
- skill: line_chart_save
  before: [*read, { skill: aggregate_by_month, arguments: *amount }]
  arguments: { dataset: sales_by_month }
  result: { saved: chart.svg }
- skill: line_chart_save
  before: [*read]
  arguments: { dataset: sales }
  error: NOT_FOUND
