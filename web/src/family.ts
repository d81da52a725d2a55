/**
 * Crowds that attachments have joined. C treats them as one: a change to any may move the instances of the others, and
 * none may change while another is being searched.
 */
export class Family<Member extends { family: Family<Member> }> {
  static #lastRevision = 0;
  /** By their address in C. */
  readonly members = new Map<number, Member>();
  /** Changes whenever a member does, so that results computed from one can be cached. */
  revision = 0;
  /** Whether a member is running a filter. */
  filtering = false;

  change(): void {
    this.revision = Family.#lastRevision = (Family.#lastRevision + 1) & 0x3fffffff;
  }

  adopt(other: Family<Member>): void {
    for (const [address, member] of other === this ? [] : other.members) {
      this.members.set(address, member);
      member.family = this;
    }
  }
}
