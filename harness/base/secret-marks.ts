export const BLANKED_SECRET = '[redacted]';

/** Stands for a secret that a case forbids. No `$not` holds of text with this in it, or blanking would make the case pass. */
export const FORBIDDEN_SECRET = '[redacted secret]';
