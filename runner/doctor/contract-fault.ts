/** What the program got wrong, and what its author can try. It ends the check. */
export class ContractFault extends Error {
  constructor(
    what: string,
    readonly advice: string,
    /** A program that does not speak the transport would do the same. */
    readonly mayBeTransport: boolean,
  ) {
    super(what);
  }
}
