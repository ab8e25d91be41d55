// `rpc-parity doctor`
import { diagnose } from "../../doctor/diagnosis.js";
import { diagnosisText } from "../../doctor/diagnosis-text.js";
import { plansFor } from "../../doctor/plans.js";
import { InputError } from "../../input/input-error.js";
import type { Role } from "../../plan/implementations/implementation.js";
import { ensureTemporarySpace } from "../../process/temporary-folder.js";
import { styleFor } from "../../report/common/text.js";
import { setVerdict } from "../output/ending.js";
import { print } from "../output/standard-output.js";

interface DoctorFlags {
  mode?: Role;
  conf?: string;
  timeout: number;
}

const MAX_TIMEOUT_S = 86_400;

export async function doctor(command: string[], flags: DoctorFlags): Promise<void> {
  const { mode, conf, timeout } = flags;
  if (timeout < 1 || timeout > MAX_TIMEOUT_S) throw new InputError(`--timeout has to be from 1 to ${MAX_TIMEOUT_S}`);
  ensureTemporarySpace();
  const roles: Role[] = mode ? [mode] : ["server", "client"];
  const diagnosis = await diagnose(new Map(roles.map((role) => [role, plansFor(role, conf, command)])), timeout * 1000);
  print(diagnosisText(diagnosis, command, flags, styleFor(process.stdout)));
  setVerdict(diagnosis.report?.judgement.green ? 0 : 1);
}
