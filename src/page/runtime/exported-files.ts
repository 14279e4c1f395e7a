// How an exported page holds a site's files.

/** Text has `fileToken` in the place of each URL that leads to another file. */
export type ExportedFile = { type: string; body: Uint8Array | string };

export type ExportedFiles = {
  /** The page's recorded address. */
  address: string;
  /** The page itself is the first. */
  files: ExportedFile[];
  /** The number of the file for each path, with its query if it had one. */
  paths: Record<string, number>;
  /** The same for the bare names of the page's import map. */
  imports: Record<string, number>;
};

/** `files` and `imports` have a blob URL in the place of each number. */
export type EmbeddedSite = {
  files: Record<string, string>;
  imports: Record<string, string>;
  exported: ExportedFiles;
};

const FILE_TOKEN = /retick-file-(\d+)-/g;

export function fileToken(index: number): string {
  return `retick-file-${index}-`;
}

/** Makes a blob of each file. A worker makes its own, since in a page from disk Chromium refuses it any other. */
export function embedSite(site: ExportedFiles): EmbeddedSite & { html: string } {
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
  return { html: filled(String(site.files[0].body)), files, imports, exported: site };
}
