import * as emotion from '@emotion/css';
import * as data from '@grafana/data';
import * as runtime from '@grafana/runtime';
import * as ui from '@grafana/ui';
import * as react from 'react';
import * as jsxRuntime from 'react/jsx-runtime';
import * as reactRouter from 'react-router';
import * as rxjs from 'rxjs';
import manifest from '../../plugin.json';
import { Page } from './page';
// Last, or the libraries above see the global `define` and register themselves as AMD modules.
import 'systemjs/dist/system.js';
import 'systemjs/dist/extras/amd.js';

declare const System: {
  set(id: string, module: object): void;
  addImportMap(map: { imports: Record<string, string> }): void;
  import(url: string): Promise<{ plugin: data.AppPlugin }>;
};

const sharedModules = {
  react,
  'react/jsx-runtime': jsxRuntime,
  'react-router': reactRouter,
  rxjs,
  '@emotion/css': emotion,
  '@grafana/data': data,
  // Grafana fills in PluginPage through a setter that the package does not export.
  '@grafana/runtime': { ...runtime, PluginPage: Page },
  '@grafana/ui': ui,
};

/** Loads the built bundle with SystemJS, as Grafana does. */
export async function loadPlugin(): Promise<data.AppPlugin> {
  for (const [name, module] of Object.entries(sharedModules)) {
    System.set(`package:${name}`, { ...module });
    System.addImportMap({ imports: { [name]: `package:${name}` } });
  }
  const [{ plugin }, settings] = await Promise.all([
    System.import(`/public/plugins/${manifest.id}/module.js`),
    fetch(`/api/plugins/${manifest.id}/settings`),
  ]);
  plugin.meta = await settings.json();
  return plugin;
}
