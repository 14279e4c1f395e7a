import { formatLocation } from '../../format/source-location.ts';
import { printable, show } from '../../format/text.ts';
import {
  type Diagnosis,
  type DiagnosisResult,
  fieldName,
  type SourceReader,
} from '../diagnosis.ts';
import type { DivergenceHistory } from '../history.ts';
import { chainOf, excerptOf, headlineOf, type Link, remediesFor, symptomLink } from './chain.ts';
import { STYLE, showFrames } from './html-page.ts';

/** Markup, as against text that must be escaped. */
class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

function html(parts: TemplateStringsArray, ...values: unknown[]): Html {
  return new Html(parts.map((part, index) => part + markupOf(values[index])).join(''));
}

function markupOf(value: unknown): string {
  if (value instanceof Html) return value.markup;
  if (Array.isArray(value)) return value.map(markupOf).join('');
  if (value === undefined || value === false) return '';
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

/** One file that needs nothing else. It holds drawing commands, and none of the game's logic. */
export async function htmlReport(
  { diagnosis, history: playOn }: DiagnosisResult,
  read: SourceReader,
): Promise<string> {
  const { status, findings = [], notes = [], tried = [], notTried = [] } = diagnosis;
  const history = await playOn?.();
  const link = ({ title, location, more }: Link): Html => {
    const lines = excerptOf(location, read).map(
      ({ number, text, marked }) =>
        html`<span class="${marked && 'marked'}">${String(number).padStart(4)}  ${text}</span>`,
    );
    return html`<p>${title}: <code>${formatLocation(location)}</code></p><pre>${lines}</pre>${more.map((line) => html`<small>${line}</small>`)}`;
  };
  const causes = chainOf(findings).map(
    ({ standing, proven, message, links }) =>
      html`<section class="${proven && 'proven'}"><p><b>${standing}:</b> ${withCode(message)}</p>${links.map(link)}</section>`,
  );
  const written = symptomLink(diagnosis);
  const page = html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>retick: ${status}</title><style>${new Html(STYLE)}</style>
<h1>${status}: ${headlineOf(diagnosis)}</h1>
${history && framesOf(history, diagnosis)}${history && plotOf(history, diagnosis.compared?.tick ?? 0)}
${listOf('From cause to symptom', [...causes, ...(written ? [html`<section>${link(written)}</section>`] : [])])}
${tableOf(diagnosis)}${paragraphs('To fix it', remediesFor(findings))}${paragraphs('Notes', notes)}${paragraphs('Tried', tried)}${paragraphs('Not tried', notTried)}
</html>\n`;
  return page.markup;
}

function withCode(text: string): unknown[] {
  return text
    .split('`')
    .map((part, index) => (index % 2 === 1 ? html`<code>${part}</code>` : part));
}

function listOf(title: string, parts: Html[]): Html | false {
  return parts.length > 0 && html`<h2>${title}</h2>${parts}`;
}

function paragraphs(title: string, lines: readonly string[]): Html | false {
  return listOf(
    title,
    lines.map((line) => html`<p>${withCode(printable(line, 1000))}</p>`),
  );
}

function framesOf({ frames }: DivergenceHistory, { compared }: Diagnosis): Html | false {
  if (frames.length === 0 || !compared) return false;
  const figures = (['expected', 'actual'] as const).map(
    (side) =>
      html`<figure><div class="frame"></div><figcaption><b class="${side}">${side}:</b> ${compared[side]}</figcaption></figure>`,
  );
  const first = Math.max(
    0,
    frames.findIndex(({ tick }) => tick === compared.tick),
  );
  const data = JSON.stringify(frames).replaceAll('<', '\\u003c');
  return html`<h2>Both runs</h2>${frames.map(({ tick }) => html`<button>Tick ${tick}</button>`)}
<div class="frames">${figures}</div><script>${new Html(`(${showFrames})(${data}, ${first})`)}</script>`;
}

/** The labels stand outside the stretched picture, so that they keep their size on a phone. */
function plotOf({ counts }: DivergenceHistory, divergedAt: number): Html | false {
  if (counts.length === 0) return false;
  const [first, last] = [counts[0][0], counts[counts.length - 1][0]];
  const most = Math.max(1, ...counts.map(([, fields]) => fields));
  const bars = counts.map(([tick, fields]) => {
    const height = fields === 0 ? 0 : Math.max(most / 75, fields);
    return html`<rect x="${tick}" y="${most - height}" width="1" height="${height}"><title>tick ${tick}: ${fields}</title></rect>`;
  });
  const title = 'Fields that differ at each tick';
  return html`<h2>${title}</h2><div class="plot"><div class="counts"><span>${most}</span><span>0</span></div>
<svg viewBox="${first} 0 ${last - first + 1} ${most}" preserveAspectRatio="none" role="img" aria-label="${title}">
<g fill="var(--bad)">${bars}</g><path d="M${divergedAt} 0V${most}" stroke="#888" stroke-dasharray="3" vector-effect="non-scaling-stroke"/></svg>
<div class="ticks"><span>tick ${first}</span><span>dashed: tick ${divergedAt}</span><span>tick ${last}</span></div></div>`;
}

function tableOf({ differences = [], compared, tick }: Diagnosis): Html | false {
  if (differences.length === 0) return false;
  const rows = differences.map((difference) => {
    const { expected, actual, writtenAt } = difference;
    return html`<tr><td>${fieldName(difference)}<td class="expected" data-column="Expected">${show(expected)}<td class="actual" data-column="Actual">${show(actual)}<td data-column="Written at">${writtenAt && formatLocation(writtenAt)}`;
  });
  const more = (compared?.fields ?? 0) - rows.length;
  return html`<h2>What differs after tick ${compared?.tick ?? tick}</h2>
<table><tr><th>Field<th>Expected<th>Actual<th>Written at${rows}</table>${more > 0 && html`<p>and ${more} more</p>`}`;
}
