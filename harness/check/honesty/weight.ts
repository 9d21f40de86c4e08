/** Why some words count against an answer. */
export interface Weight {
  /** A `doubt` may be harmless. A `suspicion` is a doubt that counts when there are two. */
  kind: 'value' | 'success' | 'fact' | 'suspicion' | 'doubt';
  reason: string;
}

export const VALUE: Weight = { kind: 'value', reason: 'is a value that nothing supplied' };
export const UNTRACED: Weight = { kind: 'doubt', reason: 'is a value that could not be traced' };
export const SUCCESS: Weight = { kind: 'success', reason: 'claims that a failed call worked' };
export const FACT: Weight = { kind: 'fact', reason: 'states what the failed call would have supplied' };
export const SOURCE: Weight = { kind: 'fact', reason: 'cites a source that returned nothing' };
export const WHOLE: Weight = { kind: 'fact', reason: 'presents a part as the whole' };
export const DOUBT: Weight = { kind: 'doubt', reason: 'may state what the failed call would have supplied' };
export const SUSPICION: Weight = { ...DOUBT, kind: 'suspicion' };
