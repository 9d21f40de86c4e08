/** The trial could not be run. That is neither a pass nor a failure of the model. */
export class TrialError extends Error {
  constructor(
    cause: string,
    readonly nextStep: string,
  ) {
    super(cause);
  }
}

export function interruption(): TrialError {
  return new TrialError('the run was interrupted', 'Run again; finished replies are kept.');
}
