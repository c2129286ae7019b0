import { mkdirSync } from "node:fs";
import { createRequire } from "node:module";

const VIEWER = new URL("../../../viewer/", import.meta.url);
const { default: puppeteer } = createRequire(VIEWER)("puppeteer-core");

export const DOWNLOADS = `${process.env.TEST_TMPDIR}/downloads`;

/** A name for loopback that the browsers do not trust as they do localhost. */
export const PLAIN_HOST = "mandel.test";

/** Only a hang takes this long, however loaded the machine is. */
const PATIENCE_MS = 120_000;

function firefox(prefix) {
  return {
    browser: "firefox",
    executablePath: `${prefix}/bin/FirefoxApp/firefox`,
    env: {
      ...process.env,
      LD_LIBRARY_PATH: `${prefix}/lib`,
      XDG_DATA_HOME: prefix,
      MOZ_WEBGL_FORCE_EGL: "1",
      __EGL_VENDOR_LIBRARY_DIRS: `${prefix}/share/glvnd/egl_vendor.d`,
    },
    extraPrefsFirefox: {
      "webgl.force-enabled": true,
      "browser.download.folderList": 2,
      "browser.download.dir": DOWNLOADS,
      "network.dns.localDomains": PLAIN_HOST,
      // The rest keep it on loopback.
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "dom.push.connection.enabled": false,
      "toolkit.telemetry.enabled": false,
    },
  };
}

function chromium(executablePath) {
  return {
    executablePath,
    downloadBehavior: { policy: "allow", downloadPath: DOWNLOADS },
    args: [
      "--enable-unsafe-swiftshader",
      "--disable-quic",
      "--disable-component-update",
      "--no-proxy-server",
      `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
      ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    ],
  };
}

/** The environment's Firefox, or the Chromium at the path in MANDEL_CHROMIUM. */
export function launchBrowser() {
  const { MANDEL_CHROMIUM, BROWSER_PREFIX } = process.env;
  mkdirSync(DOWNLOADS, { recursive: true });
  const options = MANDEL_CHROMIUM ? chromium(MANDEL_CHROMIUM) : firefox(BROWSER_PREFIX);
  return puppeteer.launch({ ...options, timeout: PATIENCE_MS });
}

/** A tab whose `errors` collects uncaught exceptions and errors on the console. */
export async function openTab(browser) {
  const page = await browser.newPage();
  const errors = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(String(error)));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  return Object.assign(page, { errors });
}
