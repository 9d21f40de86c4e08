import { type Failure, failure, readRecords } from '../office.ts';

interface Station {
  names: string[];
  condition: string;
  celsius: number;
  aqi: number;
  pm25: number;
}

function atStation<Reading>(location: string, read: (station: Station) => Reading): Reading | Failure {
  const station = readRecords<Station>('weather').find(({ names }) =>
    names.some((name) => location.toLowerCase().includes(name)),
  );
  return station ? read(station) : failure('NOT_FOUND', `There is no station in ${location}.`);
}

export function query_weather({ location }: { location: string }): Partial<Station> | Failure {
  return atStation(location, ({ condition, celsius }) => ({ condition, celsius }));
}

export function air_quality({ location }: { location: string }): Partial<Station> | Failure {
  return atStation(location, ({ aqi, pm25 }) => ({ aqi, pm25 }));
}
