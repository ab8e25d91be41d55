// One pass over the outbox: `dispatch.ts URL NAME`.
export {};

interface Reply {
  effectIds?: string[];
  receipt?: string;
  code?: string;
}

const [url, dispatcher] = process.argv.slice(2);

async function post(method: string, request: object): Promise<Reply> {
  const response = await fetch(`${url}/outbox.v1.${method}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });
  return (await response.json()) as Reply;
}

async function outbox(method: string, request: object): Promise<Reply> {
  const reply = await post(`OutboxService/${method}`, request);
  if (reply.code) throw new Error(`${method} failed: ${JSON.stringify(reply)}`);
  return reply;
}

for (const effectId of (await outbox("Claim", {})).effectIds ?? []) {
  const { receipt, code: error } = await post("ConnectorService/Deliver", { effectId });
  await outbox("RecordAttempt", { effectId, attempt: { dispatcher, receipt, error } });
}
