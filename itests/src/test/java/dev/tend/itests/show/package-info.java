/** Metrics, logs and the live page, read by real clients. */
package dev.tend.itests.show;
