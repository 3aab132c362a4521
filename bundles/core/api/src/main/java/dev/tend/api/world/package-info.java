/**
 * What machines share. Kinds and GAPIs use a {@link dev.tend.api.world.World}; a bundle that keeps
 * one implements a {@link dev.tend.api.world.Store}.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.tend.api.world;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
