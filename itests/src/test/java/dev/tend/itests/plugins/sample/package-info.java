/** The code inside the test plugins. It runs in a bundle, and sees the API alone. */
package dev.tend.itests.plugins.sample;
