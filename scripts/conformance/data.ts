import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export function readJson<Content>(file: string): Content {
  return JSON.parse(readFileSync(file, 'utf8'));
}

export function readLines<Line>(file: string): Line[] {
  return readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}

export function jsonFilesIn(folder: string): string[] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, name));
}

export function toolETools(dataFolder: string): object[] {
  const descriptions = readJson<object>(join(dataFolder, 'toole/plugin_des.json'));
  return Object.entries(descriptions).map(([name, description]) => ({ name, description }));
}
