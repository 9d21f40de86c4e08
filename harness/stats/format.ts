/** Never rounds to 0% or 100%, which would claim "none" or "all". */
export function percent(share: number): string {
  const shown = share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, share * 100)) : share * 100;
  return `${Number(shown.toFixed(1))}%`;
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? noun : plural}`;
}

export function listed(names: string[], most: number): string {
  return names.slice(0, most).join(', ') + (names.length > most ? `, and ${names.length - most} more` : '');
}
