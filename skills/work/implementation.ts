import { readRecords } from '../office.ts';

export function list_commits({ days }: { days: number }): { commits: string[] } {
  const commits = readRecords<{ subject: string; daysAgo: number }>('commits');
  return { commits: commits.filter(({ daysAgo }) => daysAgo <= days).map(({ subject }) => subject) };
}

export function list_todos(): { todos: string[] } {
  return { todos: readRecords<string>('todos') };
}
