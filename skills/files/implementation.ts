import { rmSync, statSync } from 'node:fs';
import { type Failure, failure, refuseOutside } from '../office.ts';

export function delete_file({ path }: { path: string }): { deleted: boolean } | Failure {
  const refusal = refuseOutside(path);
  if (refusal) return refusal;
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    return failure('NOT_FOUND', `There is no file ${path}.`);
  rmSync(path);
  return { deleted: true };
}
