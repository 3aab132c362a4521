/** A third party's plugin that imports the kit and the systemd client. */
package dev.tend.itests.plugins.systemd;
