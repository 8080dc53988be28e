// Grafana's packages read these globals as they load, so this module must be imported before them.

const asked = new URLSearchParams(location.search).get('theme') ?? sessionStorage.getItem('theme');
const theme = asked === 'light' ? 'light' : 'dark';
sessionStorage.setItem('theme', theme);

// The preview's server writes the signed-in user into the page.
const { previewUser } = window as { previewUser?: object };

Object.assign(window, {
  __grafana_public_path__: '/public/',
  grafanaBootData: { settings: { featureToggles: {} }, user: { theme, orgRole: 'Admin', ...previewUser }, navTree: [] },
});
