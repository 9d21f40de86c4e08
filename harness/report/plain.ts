/** Makes untrusted text inert: no escape sequences, line breaks, direction overrides or CI commands. */
export function plain(text: string): string {
  return text
    .replace(/\s*[\n\r\t\u2028\u2029]\s*/g, ' ')
    .replace(
      /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    .replace(/##(?=\[|vso\[|teamcity\[)/g, '# #');
}
