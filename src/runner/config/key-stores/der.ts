// @ts-expect-error node-forge has no types for its parts. The whole of it would add 500 kB to the command.
import forgeAsn1 from 'node-forge/lib/asn1';
import type * as forge from 'node-forge';

const asn1: typeof forge.asn1 = forgeAsn1;

/** A value of ASN.1. Asking for what it lacks throws. */
export class Der {
  private constructor(private readonly node: forge.asn1.Asn1) {}

  /** It takes BER's indefinite lengths too, which Bouncy Castle and browsers write. */
  static parse(bytes: Buffer): Der {
    const options = { strict: true, parseAllBytes: false, decodeBitStrings: false };
    return new Der(asn1.fromDer(bytes.toString('latin1'), options as never));
  }

  get items(): Der[] {
    return Array.isArray(this.node.value) ? this.node.value.map((node) => new Der(node)) : [];
  }

  at(...path: number[]): Der {
    const found = path.reduce<Der | undefined>((value, index) => value?.items[index], this);
    if (!found) {
      throw new Error('A field is missing.');
    }
    return found;
  }

  /** Of a string, which BER may cut into pieces. */
  get bytes(): Buffer {
    const { value } = this.node;
    return typeof value === 'string'
      ? Buffer.from(value, 'latin1')
      : Buffer.concat(this.items.map(({ bytes }) => bytes));
  }

  get integer(): number {
    return this.bytes.reduce((sum, byte) => sum * 256 + byte, 0);
  }

  get oid(): string {
    return asn1.derToOid(this.bytes.toString('latin1') as never);
  }

  get encoded(): Buffer {
    return Buffer.from(asn1.toDer(this.node).getBytes(), 'latin1');
  }
}
