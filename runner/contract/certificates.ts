// Self-signed key pairs for TLS, made afresh for each run and never stored.
import { KeyObject, webcrypto } from "node:crypto";
import { CLIENT_CERT_NAME } from "./constants.js";

export interface Credentials {
  cert: Uint8Array;
  key: Uint8Array;
}

const DAY_MS = 24 * 60 * 60 * 1000;
/** P-256 keys take a millisecond to make and to use, where RSA takes hundreds. */
const ALGORITHM = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };

export async function makeCredentials(role: "server" | "client"): Promise<Credentials> {
  await import("reflect-metadata");
  const x509 = await import("@peculiar/x509");
  const keys = await webcrypto.subtle.generateKey(ALGORITHM, true, ["sign", "verify"]);
  const loopback = new x509.SubjectAlternativeNameExtension([
    { type: "dns", value: "localhost" },
    { type: "ip", value: "127.0.0.1" },
    { type: "ip", value: "::1" },
  ]);
  const { serverAuth, clientAuth } = x509.ExtendedKeyUsage;
  // There is no KeyUsage: BoringSSL refuses a self-signed certificate whose usage leaves out signing certificates.
  const certificate = await x509.X509CertificateGenerator.createSelfSigned({
    name: `O=ConnectRPC, CN=${role === "server" ? "Conformance Server" : CLIENT_CERT_NAME}`,
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 7 * DAY_MS),
    signingAlgorithm: ALGORITHM,
    keys,
    extensions: [
      new x509.ExtendedKeyUsageExtension([role === "server" ? serverAuth : clientAuth]),
      ...(role === "server" ? [loopback] : []),
    ],
  });
  return {
    cert: Buffer.from(`${certificate.toString("pem")}\n`),
    key: Buffer.from(KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" })),
  };
}
