import type { Host } from '../base/host.ts';
import { type Config, loadConfig } from '../config/config.ts';
import { loadProject, type Project } from '../project/project.ts';
import type { ServerAccess } from '../project/servers.ts';
import { clearReports } from '../report/reporters.ts';
import type { Io } from './io.ts';
import type { CommonFlags } from './options.ts';

export function openProject(
  flags: CommonFlags & ServerAccess,
  io: Io,
): Promise<{ project: Project; host: Host }> {
  return loadProject(loadConfig(io.cwd, flags.config), flags, io);
}

/** For a command that writes reports. The last run's are removed first. */
export function openForRun(
  flags: CommonFlags & ServerAccess,
  io: Io,
  overrides: Partial<Config> = {},
): ReturnType<typeof openProject> {
  const config = { ...loadConfig(io.cwd, flags.config), ...overrides };
  if (!flags.dryRun) clearReports(config.reports);
  return loadProject(config, flags, io);
}
