import { type JsonObject, own } from '../base/json.ts';
import { findCode, type HttpCode, isHttp, sendsBody } from '../skill/implementation.ts';
import type { Skill } from '../skill/skill.ts';
import type { NearMiss } from './near-misses.ts';

// Servers refuse much longer addresses, whatever their schemas say.
const MAX_CHARS_IN_ADDRESS = 200;

/** A URL holds only short text, so some arguments would not reach an HTTP skill's endpoint as they were meant. */
export function canBeSent(skill: Skill, args: JsonObject, miss?: NearMiss): boolean {
  if (!isHttp(skill)) return true;
  const { url, method } = findCode(skill) as HttpCode;
  const inPath = Array.from(url.matchAll(/(?<!\$)\{(\w+)\}/g), ([, name = '']) => name);
  const hasBody = sendsBody(method);
  // In a URL, 42 and "42" are the same.
  if (miss?.mistake === 'wrong type' && (!hasBody || inPath.includes(String(miss.path[0])))) return false;
  return (
    inPath.every((name) => fitsPath(own(args, name))) && (hasBody || Object.values(args).every(fitsQuery))
  );
}

function fitsPath(value: unknown): boolean {
  return value !== undefined && isShortScalar(value) && !/^\.{0,2}$/.test(String(value));
}

function fitsQuery(value: unknown): boolean {
  const items = Array.isArray(value) ? value : [value];
  return items.length > 0 && items.length <= 10 && items.every(isShortScalar);
}

function isShortScalar(value: unknown): boolean {
  return typeof value !== 'object' && String(value).length <= MAX_CHARS_IN_ADDRESS;
}
