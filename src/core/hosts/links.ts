/** Makes one link of a machine's network cards. */
import { maxBy, sum } from '../base/statistics';
import type { Machine } from './machines';
import type { MachineUsePart } from './queries';
import { having, most, type Parts, valuesOfLabel } from './rows';

/** A driver that knows no speed gives −1 Mbit/s, or that number without its sign. */
const UNKNOWN_SPEEDS = [65_535, 2 ** 32 - 1].map((megabits) => megabits * 125_000);

const HYPERVISORS =
  /amazon|google|virtual|xen|qemu|kvm|vmware|openstack|nutanix|alibaba|tencent|digitalocean|hetzner|linode|vultr|scaleway/i;
const CLOUD_HOSTS =
  /^(ip-\d+-|gke-|aks-)|\.(amazonaws\.com|(ec2|compute)\.internal|cloudapp\.\w+)$|\.c\.[^.]+\.internal$/;

export interface Cards {
  /** Bytes a second, by device. */
  speeds: ReadonlyMap<string, number>;
  /** A virtual card states the speed of a burst, or one that means nothing. */
  areVirtual: boolean;
  hasAllowances: boolean;
}

export function cardsOf(machine: Machine): Cards {
  const rows = (part: 'speed' | 'vendor' | 'allowance') => machine.flatMap(({ parts }) => parts(part));
  const known = rows('speed').filter(({ value }) => value > 0 && !UNKNOWN_SPEEDS.includes(value));
  const makers = ['system_vendor', 'bios_vendor', 'product_name'].flatMap((name) =>
    valuesOfLabel(rows('vendor'), name),
  );
  const hasAllowances = rows('allowance').length > 0;
  return {
    speeds: new Map(known.map(({ labels, value }) => [labels.device ?? '', value])),
    areVirtual:
      hasAllowances ||
      makers.some((maker) => HYPERVISORS.test(maker)) ||
      machine.some(({ hosts }) => hosts.some((host) => CLOUD_HOSTS.test(host))),
    hasAllowances,
  };
}

/** In bytes a second. */
export interface Link {
  received: number | undefined;
  sent: number | undefined;
  speed: number | undefined;
}

interface Card extends Link {
  device: string;
}

/** A card with less than this share of the busiest one's bytes is for management or backups. */
const LEAST_SHARE_OF_BUSIEST = 0.2;
/** A card that carries more than this many times its speed has no such speed. */
const MOST_OVERRUN_FACTOR = 1.1;

const bytesOf = ({ received = 0, sent = 0 }: Link) => received + sent;
const totalOf = (cards: readonly Card[]) => sum(cards.map(bytesOf));

/** Bytes pass a bond and again its members, or on Azure a synthetic card and again its `enP…` twin. */
function countedOnce(cards: readonly Card[]): readonly Card[] {
  const split = (name: RegExp) => [true, false].map((is) => cards.filter(({ device }) => name.test(device) === is));
  const [[bonds = [], others = []], [, synthetic = []]] = [split(/^(bond|team)/), split(/^enP\d/)];
  if (bonds.length > 0) {
    // The members carry what their bonds do. Far more than that means that the traffic takes another card.
    return totalOf(others) > 2 * totalOf(bonds) ? others : bonds;
  }
  return synthetic.some(({ device }) => device.startsWith('eth')) ? synthetic : cards;
}

/**
 * With one rate for the whole machine, as a cloud or the config gives it, the cards' bytes add up. Otherwise each card
 * has its own speed, and the link is as full as the fullest of them.
 */
export function linkOf(use: Parts<MachineUsePart>, { speeds, areVirtual }: Cards, hasTypedRate: boolean): Link {
  const cards = countedOnce(
    valuesOfLabel([...use('received'), ...use('sent')], 'device').map((device): Card => {
      const [received, sent] = [
        most(having(use('received'), 'device', device)),
        most(having(use('sent'), 'device', device)),
      ];
      const stated = speeds.get(device) ?? NaN;
      const isCredible = Math.max(received ?? 0, sent ?? 0) <= MOST_OVERRUN_FACTOR * stated;
      return { device, received, sent, speed: isCredible ? stated : undefined };
    }),
  );
  const busiest = maxBy(cards, bytesOf);
  if (!busiest) {
    // Kafka's own counts can still be held against the speed of a machine's only card.
    return { received: undefined, sent: undefined, speed: speeds.size === 1 ? [...speeds.values()][0] : undefined };
  }
  const used = cards.filter((card) => bytesOf(card) >= LEAST_SHARE_OF_BUSIEST * bytesOf(busiest));
  const addsUp = hasTypedRate || areVirtual || used.some(({ speed }) => speed === undefined);
  const inDirection = (direction: 'received' | 'sent') => {
    const known = (addsUp ? cards : used).filter((card) => card[direction] !== undefined);
    const bytes = known.map((card) => card[direction]! * (addsUp ? 1 : busiest.speed! / card.speed!));
    return known.length === 0 ? undefined : addsUp ? sum(bytes) : Math.max(...bytes);
  };
  const speed = addsUp && !areVirtual && used.length > 1 ? sum(used.map((card) => card.speed ?? NaN)) : busiest.speed;
  return { received: inDirection('received'), sent: inDirection('sent'), speed: speed || undefined };
}

/** Bursts of a few milliseconds have some packets held back on a link that is far from full. */
const LEAST_HELD_PER_SECOND = 10;
const LEAST_HELD_SHARE = 0.001;
const PACKET_BYTES = 1500;

/**
 * What EC2 says of the link. While it holds back a good share of the packets in the busier direction, the present rate is
 * all that the link gives, whatever its card states.
 */
export function allowanceOf(use: Parts<MachineUsePart>, { received = 0, sent = 0 }: Link) {
  const held = (part: MachineUsePart) => sum(use(part).map(({ value }) => value));
  const [inward, outward, byCount] = [held('held-in'), held('held-out'), held('held-packets')];
  const bytes = Math.max(received, sent);
  const heldOfBusier = (received > sent ? inward : outward) + byCount;
  const isFull =
    bytes > 0 && heldOfBusier >= Math.max(LEAST_HELD_PER_SECOND, (LEAST_HELD_SHARE * bytes) / PACKET_BYTES);
  return { heldPerSecond: inward + outward + byCount, bytesPerSecond: isFull ? bytes : undefined };
}
