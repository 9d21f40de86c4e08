import { networkInterfaces } from 'node:os';
import { FLOOR, LIVE, REPLAY } from './contenders.ts';
import { type PeerSetup, peersIn } from './peers.ts';
import { type RaceOptions, race } from './race.ts';

if (Object.keys(networkInterfaces()).join() !== 'lo')
  throw new Error('Peers run only where there is nothing but loopback. Use npm run bench -- peers.');

const options = JSON.parse(process.argv[2] ?? '') as RaceOptions & PeerSetup;
console.log(JSON.stringify(await race([FLOOR, LIVE, REPLAY, ...peersIn(options)], options)));
