export interface Check {
  name: string;
  run(dataFolder: string): Promise<{ figure: string; holds: boolean }>;
}
