import type { ExportedSite, ReplaySetup } from '../../page/setup.ts';
import { FILE_TOKEN, fileToken } from '../../page/setup.ts';

/** An exported site, made ready to load: its page as text, and every other file as a blob. */
export function embeddedSite(site: ExportedSite): {
  html: string;
  embedded: NonNullable<ReplaySetup['embedded']>;
} {
  const urls: string[] = [];
  const underWay = new Set<number>();
  const cyclic = new Set<number>();
  const filled = (text: string): string =>
    text.replace(FILE_TOKEN, (_, index) => urlOf(Number(index)));
  const urlOf = (index: number): string => {
    if (urls[index]) return urls[index];
    // Modules that import each other cannot hold each other's URLs, so one goes by the import map.
    if (underWay.has(index)) {
      cyclic.add(index);
      return fileToken(index);
    }
    underWay.add(index);
    const { type, body } = site.files[index];
    urls[index] = URL.createObjectURL(
      new Blob([typeof body === 'string' ? filled(body) : body.slice()], { type }),
    );
    return urls[index];
  };
  const urlsOf = (indexes: Record<string, number>): Record<string, string> =>
    Object.fromEntries(Object.entries(indexes).map(([name, index]) => [name, urlOf(index)]));
  const files = urlsOf(site.paths);
  const imports = urlsOf({
    ...site.imports,
    ...Object.fromEntries(Array.from(cyclic, (index) => [fileToken(index), index])),
  });
  return {
    html: filled(String(site.files[0].body)),
    embedded: { files, imports, address: site.address },
  };
}
