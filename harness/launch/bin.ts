#!/usr/bin/env node
import { load } from './load.ts';

load('skillgauge');
