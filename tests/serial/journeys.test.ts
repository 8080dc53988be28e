import { describeJourneys } from '../support/journeys/journeys';

describe("in a host of Grafana 12.4's packages", () => describeJourneys());
