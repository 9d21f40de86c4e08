import { expect, test } from 'vitest';
import { isOnThisMachine } from './endpoint.ts';

test.each([
  ['http://localhost', true],
  ['http://127.0.0.1:8080/v1', true],
  ['http://[::1]/v1', true],
  ['https://localhost-gateway.example.com/v1', false],
  ['https://127.example.com/v1', false],
])('%s is on this machine, and so needs no proxy: %s', (address, expected) => {
  expect(isOnThisMachine(address)).toBe(expected);
});
