/** Plugins for the tests to deploy. Begin at {@link PluginJar}. */
package dev.tend.itests.plugins;
