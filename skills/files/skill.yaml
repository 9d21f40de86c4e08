name: delete_file
description: >-
  Delete one file for good. Use it only when asked to delete a named file. Not
  for moving, renaming or reading files.
version: 1.0.0
author: skillgauge
kind: action
risk: dangerous
trigger_keywords: [delete, remove, 删除]
parameters:
  path: { type: string, required: true, description: Path of the file }
returns:
  type: object
  required: [deleted]
  properties:
    deleted: { type: boolean }
fallback: The file was not deleted.
