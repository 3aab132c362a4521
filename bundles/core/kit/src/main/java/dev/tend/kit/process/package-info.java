/**
 * Child processes that {@link dev.tend.api.machine.Processes} does not cover: one that stays to
 * answer requests, and one that must never be cut short. Depends on the API and the rest of the
 * kit.
 */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit.process;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
