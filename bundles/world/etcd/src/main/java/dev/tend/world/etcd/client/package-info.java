/**
 * A connection to etcd, for Tend's own bundles. It is not for plugins, and may change in any
 * release.
 */
@Export(attribute = "x-friends:='dev.tend.world.cluster'")
@Version("0.1.0")
@NullMarked
package dev.tend.world.etcd.client;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
