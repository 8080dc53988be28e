// Loaded into a worker, in place of the cluster's DNS. POD_ADDRESSES holds an address for each name.
const dns = require('node:dns');

const { lookup } = dns;
const addresses = JSON.parse(process.env.POD_ADDRESSES);
dns.lookup = (host, ...rest) => lookup(addresses[host] ?? host, ...rest);
