// Damaged files: recordings of both format versions, snapshots and demos, a quarter each.
// MUTATION_SEED and MUTATION_FILES vary the run.
import { CAPS, mutationRun } from '../test/verify/mutation-run.js';

const seed = Number(process.env.MUTATION_SEED ?? 2);
const files = Number(process.env.MUTATION_FILES ?? 100_000);
const { outcomes, faults, slowestMs, peakMegabytes } = await mutationRun({ seed, files });

console.log(`${files} damaged files from seed ${seed}, checksums repaired`);
for (const [format, counts] of Object.entries(outcomes)) {
  const shares = Object.entries(counts).map(([outcome, count]) => `${count} ${outcome}`);
  console.log(`  ${format}: ${shares.join(', ')}`);
}
console.log(`Unnamed errors and false matches: ${faults.length}`);
console.log(`Slowest file: ${slowestMs.toFixed(0)} ms (cap ${CAPS.secondsPerFile} s)`);
console.log(`Peak memory: ${peakMegabytes.toFixed(0)} MB (cap ${CAPS.megabytes} MB)`);
for (const fault of faults.slice(0, 20)) console.log(fault);
if (faults.length > 0) process.exitCode = 1;
