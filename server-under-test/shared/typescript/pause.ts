/** Waits for a scripted delay. It uses the global timer because browsers run it too. */
export async function pause(ms: number | undefined): Promise<void> {
  if (ms) await new Promise((resolve) => setTimeout(resolve, ms));
}
