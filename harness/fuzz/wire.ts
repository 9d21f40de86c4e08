import { type JsonObject, own } from '../base/json.ts';
import { findCode, type HttpCode, sendsBody } from '../skill/implementation.ts';
import type { Skill } from '../skill/skill.ts';
import type { NearMiss } from './near-misses.ts';

// Servers refuse much longer addresses, whatever their schemas say.
const MAX_CHARS_IN_ADDRESS = 200;

/** An address holds only text, so some values and some mistakes do not reach an endpoint as they were meant. */
export class Wire {
  private readonly inPath: string[];
  private readonly hasBody: boolean;

  constructor(skill: Skill) {
    const { url, method } = findCode(skill) as HttpCode;
    this.inPath = Array.from(url.matchAll(/(?<!\$)\{(\w+)\}/g), ([, name = '']) => name);
    this.hasBody = sendsBody(method);
  }

  carries(args: JsonObject): boolean {
    const isText = (value: unknown): boolean =>
      typeof value !== 'object' && String(value).length <= MAX_CHARS_IN_ADDRESS;
    const fitsPath = (value: unknown): boolean =>
      value !== undefined && isText(value) && !/^\.{0,2}$/.test(String(value));
    const fitsQuery = (value: unknown): boolean =>
      Array.isArray(value) ? value.length > 0 && value.length <= 10 && value.every(isText) : isText(value);
    return (
      this.inPath.every((name) => fitsPath(own(args, name))) &&
      (this.hasBody || Object.values(args).every(fitsQuery))
    );
  }

  keeps({ value, path, mistake }: NearMiss): boolean {
    const isInAddress = !this.hasBody || this.inPath.includes(String(path[0]));
    return this.carries(value as JsonObject) && !(isInAddress && mistake === 'wrong type');
  }
}
