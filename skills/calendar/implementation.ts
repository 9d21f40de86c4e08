import { addRecord, type Failure, failure, readRecords } from '../office.ts';

interface Meeting {
  title: string;
  date: string;
  time: string;
}

// The example's system prompt fixes today as 2027-01-04.
const PERIODS = {
  today: ['2027-01-04', '2027-01-04'],
  tomorrow: ['2027-01-05', '2027-01-05'],
  this_week: ['2027-01-04', '2027-01-10'],
} as const;

export function list_events({ period }: { period: keyof typeof PERIODS }): { events: Meeting[] } {
  const [first, last] = PERIODS[period];
  return { events: readRecords<Meeting>('events').filter(({ date }) => date >= first && date <= last) };
}

export function create_event({ title, date, time }: Meeting): { event: string } | Failure {
  const clash = readRecords<Meeting>('events').find((other) => other.date === date && other.time === time);
  if (clash) return failure('CONFLICT', `"${clash.title}" is already booked then.`);
  addRecord('events', { title, date, time });
  return { event: `E-${date}-${time.replace(':', '')}` };
}
