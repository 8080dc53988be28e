/** Of every topic and group that a run makes, the lock included. Users' ACLs name it. */
export const RESOURCE_PREFIX = 'kafka-headroom-';
