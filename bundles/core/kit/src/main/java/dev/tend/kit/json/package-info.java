/**
 * Reads and writes JSON, as {@link dev.tend.api.graph.Value}s or as plain Java objects. It depends
 * on the API and on Jackson's streaming parser, which shows in no signature.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit.json;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
