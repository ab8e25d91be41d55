// The step that both roles begin with: one frame in, one frame out. If nothing comes, variations find the cause.
import { type DescMessage, fromBinary, type MessageShape } from "@bufbuild/protobuf";
import { orUndefined } from "../input/or-undefined.js";
import { within } from "../process/wait.js";
import type { ContractCheck } from "./contract-check.js";
import type { ContractFault } from "./contract-fault.js";
import { FRAMING, misframingOf } from "./misframing.js";
import type { Probe } from "./probe.js";

const FLUSH = "flush stdout after each frame";

interface FirstRequest<Desc extends DescMessage> {
  frame: Buffer;
  answerSchema: Desc;
  /** A server's stdin is closed right after the request. */
  closesStdin: boolean;
  /** Whether only a program in this role would answer so. */
  identifiesRole(answer: MessageShape<Desc>): boolean;
}

export async function firstAnswer<Desc extends DescMessage>(
  check: ContractCheck,
  first: FirstRequest<Desc>,
): Promise<{ probe: Probe; answer: MessageShape<Desc> }> {
  const probe = await ask(check, first.frame, first.closesStdin, check.limitMs);
  if (probe.output.length === 0) throw await whySilent(check, first, probe);
  const misframing = misframingOf(probe.output, (bytes) => isAnswerOfRole(first, bytes));
  const [frame] = probe.frames;
  check.recognised = isAnswerOfRole(first, misframing?.body ?? frame);
  if (misframing) throw probe.fault(misframing.what, FRAMING);
  if (probe.frameError && !frame) {
    const logs = probe.frameError.startsWith("wrote the text");
    throw probe.fault(
      probe.frameError,
      logs ? "send logs to stderr, also those of a launcher such as `npm run`" : FRAMING,
    );
  }
  if (!frame) {
    const then = probe.exit?.description ?? `nothing for ${check.limitText}`;
    throw probe.fault(`wrote only ${probe.decoder.progress}, then ${then}`, `${FRAMING}, and ${FLUSH}`);
  }
  const { name, typeName } = first.answerSchema;
  const answer = decoded(first.answerSchema, frame);
  if (!answer) throw probe.fault(`wrote a frame that is not a ${name}`, `encode a ${typeName} as binary protobuf`);
  check.passed.push(`reads a request from stdin, and writes a framed ${name}`);
  return { probe, answer };
}

async function ask(check: ContractCheck, frame: Buffer, closesStdin: boolean, limitMs: number): Promise<Probe> {
  const probe = check.start(check.program);
  probe.child.stdin.write(frame);
  if (closesStdin) probe.child.stdin.end();
  await probe.settle(limitMs);
  return probe;
}

async function whySilent<Desc extends DescMessage>(
  check: ContractCheck,
  first: FirstRequest<Desc>,
  probe: Probe,
): Promise<ContractFault> {
  const { child, exit } = probe;
  if (exit?.description.startsWith("could not be started")) {
    return probe.fault(exit.description, "give the command after --; no shell reads it");
  }
  const limitMs = check.limitMs / 2;
  const found = (what: string, advice: string): ContractFault => {
    check.recognised = true;
    return probe.fault(what, advice);
  };
  const answers = async (frame: Buffer, closesStdin: boolean): Promise<boolean> => {
    const { child: other, frames, output } = await ask(check, frame, closesStdin, limitMs);
    await other.kill();
    return isAnswerOfRole(first, frames[0]) || isAnswerOfRole(first, output.subarray(4));
  };

  if (first.closesStdin) void child.stop();
  else child.stdin.end();
  await within(limitMs, child.exited);
  await child.kill();
  if (isAnswerOfRole(first, probe.frames[0])) {
    return first.closesStdin
      ? found("wrote its answer only when it was stopped", FLUSH)
      : found(
          "answered only once its stdin was closed",
          `${FLUSH}, and do not read all of stdin before the first call`,
        );
  }
  if (exit && first.closesStdin && (await answers(first.frame, false))) {
    return found(`${exit.description} at the end of its stdin, before it answered`, KEEP_SERVING);
  }
  const littleEndian = Buffer.from(first.frame);
  littleEndian.subarray(0, 4).reverse();
  if (await answers(littleEndian, first.closesStdin)) {
    return found("answers only if the request's length is little-endian", "read and write the length big-endian");
  }
  if (exit) {
    const advice = "its stderr may say why. If it supports only some protocols, declare them with --conf";
    return probe.fault(`${exit.description} before it answered`, advice, true);
  }
  return probe.fault(
    `wrote nothing for ${check.limitText}`,
    `read 4 bytes and then exactly that many more, and ${FLUSH}. If it is slow to start, raise --timeout`,
  );
}

export const KEEP_SERVING = "a server's stdin is closed right after the request: keep serving until SIGTERM";

function isAnswerOfRole<Desc extends DescMessage>(first: FirstRequest<Desc>, bytes: Buffer | undefined): boolean {
  const answer = bytes && decoded(first.answerSchema, bytes);
  return answer !== undefined && first.identifiesRole(answer);
}

export function decoded<Desc extends DescMessage>(schema: Desc, bytes: Buffer): MessageShape<Desc> | undefined {
  return orUndefined(() => fromBinary(schema, bytes));
}
