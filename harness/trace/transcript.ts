import type { Field } from '../base/files/field.ts';
import { chatFormat } from './formats/chat.ts';
import type { Transcript, TranscriptFormat } from './trace.ts';

const TRANSCRIPT_FORMATS: TranscriptFormat[] = [chatFormat];

/** Reads one conversation, in the first format that recognises it. */
export function readTranscript(document: Field): Transcript {
  const format = TRANSCRIPT_FORMATS.find(({ recognises }) => recognises(document));
  return format ? format.read(document) : document.at('messages').mustBe('a list');
}
