/** Tests of the kinds that change a machine, on a disposable one with real systemd. */
package dev.tend.itests.host;
