import type { JsonObject } from '../../config/json.ts';

type UserModule = JsonObject & { default?: JsonObject };

const modules = new Map<string, Promise<UserModule>>();

/** Loads a user's TypeScript or JavaScript, once. */
export function importModule(file: string): Promise<UserModule> {
  const module =
    modules.get(file) ?? import('jiti').then(({ createJiti }) => createJiti(file).import<UserModule>(file));
  modules.set(file, module);
  return module;
}
