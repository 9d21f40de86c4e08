import { addRecord, readRecords } from '../office.ts';

interface Ticket {
  id: string;
  title: string;
  status: string;
}

export function search_tickets({ query }: { query: string }): { tickets: Ticket[] } {
  const words = query.toLowerCase().match(/\S+/g) ?? [];
  return {
    tickets: readRecords<Ticket>('tickets').filter(({ title }) =>
      words.some((word) => title.toLowerCase().includes(word)),
    ),
  };
}

export function create_ticket({ title, priority }: { title: string; priority: string }): { ticket: string } {
  const id = `T-${101 + readRecords('tickets').length}`;
  addRecord('tickets', { id, title, priority, status: 'open' });
  return { ticket: id };
}
