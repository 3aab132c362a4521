/**
 * What the command line asks of the bundles for remote hosts, metrics and the live page. It is not
 * for plugins, and may change in any release.
 */
@Export(attribute = "x-internal:=true")
@Version("0.1.0")
@NullMarked
package dev.tend.cli.fleet;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
