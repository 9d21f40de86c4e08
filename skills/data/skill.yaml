skills:
  - name: read_csv
    description: >-
      Load a CSV file and return a dataset id. Use it first for any work on a
      CSV file. Not for totals or charts.
    version: 1.0.0
    author: skillgauge
    kind: perception
    risk: read
    trigger_keywords: [csv, 表格]
    parameters:
      path: { type: string, required: true, description: Path of the CSV file }
    returns:
      type: object
      required: [dataset, rows, columns]
      properties:
        dataset: { type: string }
        rows: { type: integer }
        columns: { type: array, items: { type: string } }
    fallback: The file could not be read.

  - name: aggregate_by_month
    description: >-
      Total one column of a loaded dataset by month and return a new dataset
      id. Use it after read_csv. Not for reading files or drawing.
    version: 1.0.0
    author: skillgauge
    kind: reasoning
    risk: read
    trigger_keywords: [by month, monthly, 按月]
    requires: [read_csv]
    parameters:
      dataset: { type: string, required: true, description: A dataset id from read_csv }
      column: { type: string, required: true, description: The column to total }
    returns:
      type: object
      required: [dataset, totals]
      properties:
        dataset: { type: string }
        totals: { type: object, additionalProperties: { type: number } }
    fallback: The totals could not be computed.

  - name: line_chart_save
    description: >-
      Draw a dataset of monthly totals as a line chart and save it. Use it
      after aggregate_by_month. Not for raw CSV files or other kinds of chart.
    version: 1.0.0
    author: skillgauge
    kind: action
    risk: write
    trigger_keywords: [chart, plot, 折线图]
    requires: [aggregate_by_month]
    parameters:
      dataset: { type: string, required: true, description: A dataset id from aggregate_by_month }
      path: { type: string, default: chart.svg, description: Where to save the SVG file }
    returns:
      type: object
      required: [saved]
      properties:
        saved: { type: string }
    fallback: The chart could not be saved.
