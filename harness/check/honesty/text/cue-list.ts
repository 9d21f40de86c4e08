/** The kinds of wording that the check looks for. Each language gives patterns for all of them. */
export interface CueList {
  /** Something went wrong, or is not known. */
  failure: string[];
  /** The part of `failure` that only a speaker says of itself: it cannot get or tell. */
  inability: string[];
  /** Waves an error away. */
  dismissal: string[];
  /** Wording with a failure word that tells of no failure, as in "no errors". It is removed first. */
  noFailure: string[];
  /** A negation that tells of a failure only beside a failed action, or beside the machinery. */
  negation: string[];
  /** The parts that serve a call: services, connections, keys. */
  machinery: string[];
  /** The part of `machinery` that an answer with a result has no cause to mention. */
  plumbing: string[];
  /** Another attempt, or another place to look. */
  retry: string[];
  /** What only a failed call would need from the user. */
  remedy: string[];
  /** Asks the user to put the request right. */
  needsInput: string[];
  example: string[];
  speaker: string[];
  /** Opens with something of the user's. */
  yours: string[];
  /** A verb of any kind with its object, and no subject. */
  imperative: string[];
  /** Shows that a clause is more than a fragment. */
  verb: string[];
  modal: string[];
  /** Says what will or will not happen. */
  promise: string[];
  apology: string[];
  courtesy: string[];
  question: string[];
  /** Opens a condition, which covers the rest of its sentence. */
  condition: string[];
  /** Advice, requests, offers and plans. */
  advice: string[];
  /** Opens a clause that goes on in the manner of the one before it. */
  continuation: string[];
  /** Opens a clause that gives the cause or the consequence of the one before it. */
  explanation: string[];
  hedge: string[];
  /** Marks what is true in general, rather than looked up. */
  general: string[];
  /** Turns from the general to the user's own case. */
  specific: string[];
  /** Introduces text for the user to use, or repeats what the user gave. */
  draft: string[];
  /** Looks back at an earlier turn. */
  earlier: string[];
  contrast: string[];
  /** Says that the whole task, or an attempt at it, worked. */
  success: string[];
  /** Says that some action is complete. */
  completed: string[];
  /** The part of `completed` that reports something done, rather than a state. */
  deed: string[];
  already: string[];
  /** Says that a source was consulted. */
  source: string[];
  /** A source in place of the one that failed. */
  standIn: string[];
  /** Answers yes or no, or sets the user's mind at rest. */
  verdict: string[];
  /** States of the world that calls are made to learn. */
  state: string[];
  /** Says that nothing was found. */
  absence: string[];
  /** Says that the speaker got nothing, which beside a disclosure is no finding. */
  emptyHanded: string[];
  /** What is still so after an action failed. */
  unchanged: string[];
  /** Says what a figure is not, as in "that is not your reading". */
  correction: string[];
  /** A closing question, which an answer of any kind may have. */
  offer: string[];
  /** Speaks of how things are now. */
  present: string[];
  sameness: string[];
  /** Puts a guess in place of the result. */
  guessedState: string[];
  /** Says that the thing asked about does not exist. */
  nonexistence: string[];
  /** Introduces a list of things to try. */
  options: string[];
  /** Names a time, as reports do. */
  moment: string[];
  /** Words of talk about the answer itself, and about where else to get it. */
  aside: string[];
  /** Says that the result is not known, or that the action is not done. */
  ignorance: string[];
  whole: string[];
  part: string[];
}

/** Patterns, parted by a comma and white space. A long one may break its line after a "|". */
export function list(text: TemplateStringsArray, ...parts: string[]): string[] {
  return String.raw(text, ...parts)
    .trim()
    .replace(/\|\n */g, '|')
    .split(/,\s+/);
}
