import { testBlindStories } from '../support/alerts/blind-stories';
import { testCauseStories } from '../support/alerts/cause-stories';
import { testDiskStories } from '../support/alerts/disk-stories';
import { testFaultStories } from '../support/alerts/fault-stories';
import { testResourceStories } from '../support/alerts/resource-stories';
import { testSiteStories } from '../support/alerts/site-stories';
import { RULE_FILES } from '../support/alerts/story';
import { testTrafficStories } from '../support/alerts/traffic-stories';

const rulesFile = RULE_FILES.Grafana();

describe('traffic', () => testTrafficStories(rulesFile));
describe('resources', () => testResourceStories(rulesFile));
describe('causes', () => testCauseStories(rulesFile));
describe('disks', () => testDiskStories(rulesFile));
describe('faults', () => testFaultStories(rulesFile));
describe('blindness', () => testBlindStories(rulesFile));
describe('sites', () => testSiteStories(rulesFile));
