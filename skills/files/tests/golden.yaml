- arguments: { path: data/sales.csv }
  result: { deleted: true }
