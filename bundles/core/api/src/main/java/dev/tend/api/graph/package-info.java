/**
 * Graphs as plain immutable data, and the problems found in them. A graph never holds a plugin's
 * classes, so a bundle can be replaced under it.
 */
@Export
@Version("1.1.0")
@NullMarked
package dev.tend.api.graph;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
